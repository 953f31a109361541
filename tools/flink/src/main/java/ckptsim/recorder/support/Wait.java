package ckptsim.recorder.support;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** Waits for a time or for a reply. */
public final class Wait {
    private static final int PATIENCE_MINUTES = 2;

    public static void until(long epochMillis) throws InterruptedException {
        TimeUnit.MILLISECONDS.sleep(epochMillis - System.currentTimeMillis());
    }

    /** Asks until the reply is the wanted one. A cluster that is starting may give none at all. */
    public static JsonNode forReply(String what, Rest rest, String path, Predicate<JsonNode> wanted)
            throws InterruptedException, TimeoutException {
        long end = System.currentTimeMillis() + TimeUnit.MINUTES.toMillis(PATIENCE_MINUTES);
        TimeoutException timeout = new TimeoutException("waited " + PATIENCE_MINUTES + " minutes for " + what);
        IOException lastError = null;
        for (; System.currentTimeMillis() < end; TimeUnit.MILLISECONDS.sleep(200)) {
            try {
                JsonNode reply = rest.get(path);
                if (wanted.test(reply)) {
                    return reply;
                }
            } catch (IOException e) {
                lastError = e;
            }
        }
        timeout.initCause(lastError);
        throw timeout;
    }
}
