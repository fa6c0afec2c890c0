// The JDK itself loads the program's provider.
import java.nio.charset.Charset;
import java.nio.charset.spi.CharsetProvider;
import java.util.Iterator;

public class Main {
    public static class Charsets extends CharsetProvider {
        public Charset charsetForName(String name) { return null; } // live

        public Iterator<Charset> charsets() {
            return null;
        }
    }

    public static void main(String[] args) {
        Charset.isSupported("x-home-made");
    }
}
