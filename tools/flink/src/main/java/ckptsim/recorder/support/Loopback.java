package ckptsim.recorder.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Keeps every cluster off the network. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    /** Gives a new map of the Flink options that name an address. */
    public static Map<String, String> options() {
        Map<String, String> options = new LinkedHashMap<>();
        for (String key : List.of(
                "rest.address",
                "rest.bind-address",
                "jobmanager.rpc.address",
                "jobmanager.bind-host",
                "taskmanager.host",
                "taskmanager.bind-host")) {
            options.put(key, HOST);
        }
        return options;
    }

    public static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(HOST))) {
            return socket.getLocalPort();
        }
    }
}
