package ckptsim.recorder.support;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;

/** A cluster's REST API. */
public record Rest(URI address) {
    private static final int TIMEOUT_MILLIS = 30_000;

    public static Rest onPort(int port) {
        return new Rest(URI.create("http://" + Loopback.HOST + ":" + port));
    }

    public JsonNode get(String path) throws IOException {
        URLConnection connection = address.resolve(path).toURL().openConnection(Proxy.NO_PROXY);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        try (InputStream reply = connection.getInputStream()) {
            return Json.MAPPER.readTree(reply);
        }
    }
}
