package dev.stagedoctor.web;

import dev.stagedoctor.auth.Caller;
import dev.stagedoctor.auth.SignIn;
import io.quarkus.oidc.OidcSession;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import io.quarkus.security.Authenticated;
import jakarta.annotation.security.PermitAll;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Response;
import java.util.regex.Pattern;

/** Signing in with an API key or through the OIDC provider, and signing out. */
@Path("/signin")
@Produces(PageFilter.HTML)
public class SignInPage {
    /** Browsers take two slashes, or a slash and a backslash, as the start of another host. */
    private static final Pattern OWN_ADDRESS = Pattern.compile("/(?![/\\\\])\\p{Graph}*");

    private final SignIn signIn;
    private final Caller caller;
    private final OidcSession oidcSession;

    SignInPage(SignIn signIn, Caller caller, OidcSession oidcSession) {
        this.signIn = signIn;
        this.caller = caller;
        this.oidcSession = oidcSession;
    }

    @CheckedTemplate(basePath = "")
    static class Templates {
        static native TemplateInstance signin(SignIn ways, String next, boolean refused);
    }

    @GET
    @PermitAll
    public Response form(@QueryParam("next") @DefaultValue("/") String next) {
        if (!signIn.required() || caller.signedIn()) {
            return Links.goTo(own(next)).build();
        }
        return Response.ok(Templates.signin(signIn, own(next), false).render()).build();
    }

    /** Behind a proxy, only the Origin tells that the browser speaks HTTPS. */
    @POST
    @PermitAll
    public Response withKey(
            @FormParam("key") @DefaultValue("") String key,
            @FormParam("next") @DefaultValue("/") String next,
            @HeaderParam("Origin") @DefaultValue("") String origin) {
        return signIn.withKey(key, origin.startsWith("https://"))
                .map(session -> Links.goTo(own(next)).cookie(session))
                .orElseGet(() -> Response.status(Response.Status.FORBIDDEN)
                        .entity(Templates.signin(signIn, own(next), true).render()))
                .build();
    }

    /** Quarkus sends the browser to the provider and back before this runs. */
    @GET
    @Path("oidc")
    @Authenticated
    public Response withOidc(@QueryParam("next") @DefaultValue("/") String next) {
        return Links.goTo(own(next)).build();
    }

    @POST
    @Path("end")
    @PermitAll
    public Response signOut() {
        if (signIn.offersOidc()) {
            oidcSession.logout().await().indefinitely();
        }
        return Links.goTo("/signin").cookie(signIn.signOut()).build();
    }

    private static String own(String address) {
        return OWN_ADDRESS.matcher(address).matches() ? address : "/";
    }
}
