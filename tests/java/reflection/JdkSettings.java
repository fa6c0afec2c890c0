// The JDK builds the classes that a program names in a property or registers with a security provider.
import java.security.MessageDigest;
import java.security.MessageDigestSpi;
import java.security.Provider;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;

@SuppressWarnings("serial")
public class JdkSettings {
    public static class Digest extends MessageDigestSpi {
        protected void engineUpdate(byte input) {}

        protected void engineUpdate(byte[] input, int offset, int length) {}

        protected byte[] engineDigest() { return new byte[0]; } // live

        protected void engineReset() {}
    }

    static class Algorithms extends Provider {
        Algorithms() {
            super("algorithms", "1", "one digest");
            put("MessageDigest.Empty", "JdkSettings$Digest");
        }
    }

    public static class Parsers extends SAXParserFactory {
        public SAXParser newSAXParser() { return null; } // live

        public void setFeature(String name, boolean value) {}

        public boolean getFeature(String name) { return false; }
    }

    public static class Unnamed extends Parsers {
        public SAXParser newSAXParser() { return null; } // dead from rta
    }

    public static void main(String[] args) throws Exception {
        MessageDigest.getInstance("Empty", new Algorithms()).digest();
        System.setProperty("javax.xml.parsers.SAXParserFactory", "JdkSettings$Parsers");
        SAXParserFactory.newInstance().newSAXParser();
    }
}
