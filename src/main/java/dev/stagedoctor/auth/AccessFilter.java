package dev.stagedoctor.auth;

import dev.stagedoctor.config.ServiceSettings;
import dev.stagedoctor.problem.Refusal;
import io.quarkus.security.identity.CurrentIdentityAssociation;
import io.quarkus.security.identity.SecurityIdentity;
import io.smallrye.mutiny.Uni;
import jakarta.annotation.security.PermitAll;
import jakarta.json.JsonString;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Cookie;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.jwt.JsonWebToken;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jspecify.annotations.Nullable;

/** Guards every resource that is not {@code @PermitAll}: it needs a caller, and anything but reading needs write access. */
class AccessFilter {
    private static final Grant LOCAL_USER = new Grant("default", true);
    private static final Pattern BEARER = Pattern.compile("Bearer\\s+(\\S+)\\s*", Pattern.CASE_INSENSITIVE);
    private static final Pattern TEAM = Pattern.compile("\\P{Cntrl}{1,100}");

    private final SignIn signIn;
    private final Caller caller;
    private final CurrentIdentityAssociation identities;
    private final ServiceSettings.Oidc oidc;

    AccessFilter(SignIn signIn, Caller caller, CurrentIdentityAssociation identities, ServiceSettings settings) {
        this.signIn = signIn;
        this.caller = caller;
        this.identities = identities;
        this.oidc = settings.oidc();
    }

    @ServerRequestFilter
    Uni<@Nullable Response> check(ContainerRequestContext request, ResourceInfo resource) {
        boolean open = resource.getResourceMethod().isAnnotationPresent(PermitAll.class)
                || resource.getResourceClass().isAnnotationPresent(PermitAll.class);
        Uni<Optional<Grant>> identified =
                open ? identify(request).onFailure().recoverWithItem(Optional.empty()) : identify(request);
        return identified.map(grant -> {
            grant.ifPresent(found -> caller.admit(found, signIn.required()));
            return open ? null : objection(request, grant.orElse(null));
        });
    }

    private Uni<Optional<Grant>> identify(ContainerRequestContext request) {
        Optional<Grant> grant = signIn.required() ? ofKeyOrSession(request) : Optional.of(LOCAL_USER);
        if (grant.isPresent()) {
            return Uni.createFrom().item(grant);
        }
        return identities
                .getDeferredIdentity()
                .map(this::ofToken)
                .onFailure(failure -> !(failure instanceof Refusal))
                .recoverWithItem(Optional.empty());
    }

    private Optional<Grant> ofKeyOrSession(ContainerRequestContext request) {
        String authorization = request.getHeaderString(HttpHeaders.AUTHORIZATION);
        if (authorization != null) {
            Matcher bearer = BEARER.matcher(authorization);
            return bearer.matches() ? signIn.ofKey(bearer.group(1)) : Optional.empty();
        }
        return Optional.ofNullable(request.getCookies().get(SignIn.COOKIE))
                .map(Cookie::getValue)
                .flatMap(signIn::ofSession);
    }

    private Optional<Grant> ofToken(SecurityIdentity identity) {
        if (identity.isAnonymous()) {
            return Optional.empty();
        }
        Object claim = identity.getPrincipal() instanceof JsonWebToken token ? token.getClaim(oidc.teamClaim()) : null;
        Object only = claim instanceof Collection<?> many && many.size() == 1
                ? many.iterator().next()
                : claim;
        Object name = only instanceof JsonString json ? json.getString() : only;
        if (name instanceof String team && TEAM.matcher(team).matches()) {
            return Optional.of(new Grant(team, identity.hasRole(oidc.writeRole())));
        }
        throw new Refusal(
                403,
                "NO_TEAM",
                "The token is valid, but its claim '" + oidc.teamClaim()
                        + "' does not name exactly one team. Have the OIDC provider add it.");
    }

    /** Returns a page's redirect, or nothing where the request may go on. */
    private static @Nullable Response objection(ContainerRequestContext request, @Nullable Grant grant) {
        boolean reads = Set.of("GET", "HEAD").contains(request.getMethod());
        if (grant == null) {
            URI asked = request.getUriInfo().getRequestUri();
            if (asked.getPath().startsWith("/api/")) {
                throw Caller.unknown();
            }
            String next =
                    reads ? asked.getRawPath() + (asked.getRawQuery() == null ? "" : "?" + asked.getRawQuery()) : "/";
            return Response.status(Response.Status.SEE_OTHER)
                    .header(HttpHeaders.LOCATION, "/signin?next=" + URLEncoder.encode(next, StandardCharsets.UTF_8))
                    .build();
        }
        if (!reads && !grant.write()) {
            throw new Refusal(
                    403,
                    "READ_ONLY",
                    "These credentials may only read. Use a write key, or a token with the write role.");
        }
        return null;
    }
}
