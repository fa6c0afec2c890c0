// The JDK builds the classes of a dependency that a program names in a property or registers with a security provider.
// libraries: plugins
import java.security.MessageDigest;
import java.security.Provider;
import javax.xml.parsers.SAXParserFactory;

@SuppressWarnings("serial")
class Main {
    static class Algorithms extends Provider {
        Algorithms() {
            super("algorithms", "1", "one digest");
            put("MessageDigest.Empty", "plugins.PlugIns$Digest");
        }
    }

    public static void main(String[] args) throws Exception {
        MessageDigest.getInstance("Empty", new Algorithms()).digest();
        System.setProperty("javax.xml.parsers.SAXParserFactory", "plugins.PlugIns$Parsers");
        SAXParserFactory.newInstance().newSAXParser();
    }
}
