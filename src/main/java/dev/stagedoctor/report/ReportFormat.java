package dev.stagedoctor.report;

import dev.stagedoctor.diagnosis.result.StageReport;
import dev.stagedoctor.diagnosis.result.Summary;

/** The forms in which people read a report. */
public enum ReportFormat {
    TEXT,
    MARKDOWN;

    public String render(Summary summary) {
        Page page = newPage();
        new SummaryWriter(page).write(summary);
        return page.toString();
    }

    public String render(StageReport stage) {
        Page page = newPage();
        new StageWriter(page).write(stage);
        return page.toString();
    }

    private Page newPage() {
        return this == TEXT ? new TextPage() : new MarkdownPage();
    }
}
