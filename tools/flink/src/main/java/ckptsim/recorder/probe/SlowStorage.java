package ckptsim.recorder.probe;

import ckptsim.recorder.support.Pacer;
import java.io.IOException;
import java.net.URI;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FSDataOutputStreamWrapper;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalFileSystem;

/** slow://LATENCY-BANDWIDTH/path: local files whose writes pay a bandwidth, and a latency on close. */
public final class SlowStorage implements FileSystemFactory {
    static String uri(long latencyNanos, long bytesPerSecond, String path) {
        return "slow://" + latencyNanos + "-" + bytesPerSecond + path;
    }

    @Override
    public String getScheme() {
        return "slow";
    }

    @Override
    public FileSystem create(URI uri) {
        String[] settings = uri.getAuthority().split("-");
        long latency = Long.parseLong(settings[0]);
        long bandwidth = Long.parseLong(settings[1]);
        double nanosPerByte = bandwidth == 0 ? 0 : 1e9 / bandwidth;
        return new LocalFileSystem() {
            @Override
            public URI getUri() {
                return URI.create("slow://" + uri.getAuthority() + "/");
            }

            @Override
            public FSDataOutputStream create(Path path, WriteMode mode) throws IOException {
                Pacer pacer = new Pacer(1);
                return new FSDataOutputStreamWrapper(super.create(path, mode)) {
                    @Override
                    public void write(byte[] bytes) throws IOException {
                        write(bytes, 0, bytes.length);
                    }

                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        pacer.spend((long) (length * nanosPerByte));
                        super.write(bytes, offset, length);
                    }

                    @Override
                    public void close() throws IOException {
                        pacer.spend(latency);
                        super.close();
                    }
                };
            }
        };
    }
}
