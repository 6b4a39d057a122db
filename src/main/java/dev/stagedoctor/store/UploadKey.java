package dev.stagedoctor.store;

import dev.stagedoctor.config.Secrets;
import dev.stagedoctor.config.ServiceSettings;
import io.quarkus.runtime.Startup;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts with a key that is kept outside the database, where deleted rows live on in the WAL and in backups. */
@Singleton
@Startup
public class UploadKey {
    private static final int MIN_SECRET_LENGTH = 32;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;
    /** The JVM uses the processor's AES instructions only in methods that were called often, so it gets many calls. */
    private static final int SLICE_BYTES = 1024;

    private final SecretKeySpec key;
    private final String id;

    UploadKey(ServiceSettings settings) {
        String secret = settings.uploadKey().map(String::strip).orElseGet(() -> generated(settings.dataDir()));
        if (secret.length() < MIN_SECRET_LENGTH) {
            throw new ConfigurationException("STAGEDOCTOR_UPLOAD_KEY needs at least " + MIN_SECRET_LENGTH
                    + " characters. Make one with: openssl rand -hex 32");
        }
        key = new SecretKeySpec(Secrets.sha256("key 1 " + secret), "AES");
        id = Secrets.sha256Hex("id 1 " + secret).substring(0, 16);
    }

    private static String generated(Path folder) {
        try {
            return Secrets.keptIn(folder.resolve("upload.key"));
        } catch (IOException e) {
            throw new ConfigurationException("No key for uploads can be kept in " + folder + " (" + e
                    + "). Set STAGEDOCTOR_UPLOAD_KEY, or STAGEDOCTOR_DATA_DIR to a writable folder.");
        }
    }

    /** Names the key and the way it is used, without revealing it. */
    public String id() {
        return id;
    }

    /** AES-GCM. The result opens only for the same {@code purpose}, so it cannot be moved elsewhere. */
    public byte[] seal(byte[] plain, String purpose) {
        byte[] sealed = Arrays.copyOf(Secrets.randomBytes(NONCE_BYTES), NONCE_BYTES + plain.length + TAG_BITS / 8);
        try {
            Cipher cipher = cipher(Cipher.ENCRYPT_MODE, sealed, purpose);
            int written = NONCE_BYTES;
            for (int from = 0; from < plain.length; from += SLICE_BYTES) {
                written += cipher.update(plain, from, Math.min(SLICE_BYTES, plain.length - from), sealed, written);
            }
            cipher.doFinal(sealed, written);
            return sealed;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Empty where the bytes were altered, or sealed with another key or for another purpose. */
    public Optional<byte[]> open(byte[] sealed, String purpose) {
        if (sealed.length < NONCE_BYTES + TAG_BITS / 8) {
            return Optional.empty();
        }
        try {
            return Optional.of(cipher(Cipher.DECRYPT_MODE, sealed, purpose)
                    .doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES));
        } catch (GeneralSecurityException e) {
            return Optional.empty();
        }
    }

    private Cipher cipher(int mode, byte[] startingWithNonce, String purpose) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, startingWithNonce, 0, NONCE_BYTES));
        cipher.updateAAD(purpose.getBytes(StandardCharsets.UTF_8));
        return cipher;
    }
}
