// ServiceLoader builds the providers that META-INF/services lists for the service that is asked for.
import java.util.ServiceLoader;

public class Main {
    public interface Codec {
        void encode();
    }

    public static class Listed implements Codec {
        public Listed() {} // live

        public void encode() {} // live
    }

    public static class Streamed implements Codec {
        public void encode() {} // live
    }

    public static class CommentedOut implements Codec {
        public CommentedOut() {} // dead from rta

        public void encode() {} // dead from rta
    }

    public interface Unasked {
        void serve();
    }

    public static class Idle implements Unasked {
        public void serve() {} // dead
    }

    public static void main(String[] args) {
        ServiceLoader.load(Codec.class).iterator().next().encode();
        ServiceLoader.load(Codec.class).stream().skip(1).forEach(provider -> provider.get().encode());
    }
}
