package plugins;

import java.security.MessageDigestSpi;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;

public class PlugIns {
    public static class Digest extends MessageDigestSpi {
        protected void engineUpdate(byte input) {}

        protected void engineUpdate(byte[] input, int offset, int length) {}

        protected byte[] engineDigest() { return new byte[0]; } // live

        protected void engineReset() {}
    }

    public static class Parsers extends SAXParserFactory {
        public SAXParser newSAXParser() { return null; } // live

        public void setFeature(String name, boolean value) {}

        public boolean getFeature(String name) { return false; }
    }

    public static class Unnamed extends Parsers {
        public SAXParser newSAXParser() { return null; } // dead from rta
    }
}
