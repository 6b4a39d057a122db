"""Plants each cause in a real Spark job, applies the remedies that Stage Doctor returns, and measures the result."""
