// A module declares its providers, which may have a static provider method instead of a constructor.
// java: --module-path . --module app/app.Main
// calligraph: --main app.Main
package app;

import java.util.ServiceLoader;

public class Main {
    public interface Codec {
        void encode();
    }

    public static class Constructed implements Codec {
        public void encode() {} // live
    }

    public static class Factory {
        private Factory() {} // dead from rta

        public static Codec provider() { return new Made(); } // live
    }

    static class Made implements Codec {
        public void encode() {} // live
    }

    public static class Undeclared implements Codec {
        public void encode() {} // dead from rta
    }

    public static void main(String[] args) {
        ServiceLoader.load(Codec.class).forEach(Codec::encode);
    }
}
