// The JDK builds its own XML parser and file system by name, and they call back into the program.
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.helpers.DefaultHandler;

class JdkFactories {
    static class Handler extends DefaultHandler {
        public void startElement(String uri, String local, String name, Attributes attributes) {} // live
    }

    static boolean wanted(Path path) { return true; } // live

    public static void main(String[] args) throws Exception {
        SAXParserFactory.newInstance().newSAXParser().parse(new InputSource(new StringReader("<a/>")), new Handler());
        try (var files = Files.newDirectoryStream(Path.of("."), JdkFactories::wanted)) {
            files.iterator().next();
        }
    }
}
