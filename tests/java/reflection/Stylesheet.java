// A stylesheet calls the methods of a class that it names.
// java: -Djdk.xml.enableExtensionFunctions=true Stylesheet
import java.io.StringReader;
import java.io.StringWriter;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;

public class Stylesheet {
    public static class Functions {
        public static String shout(String text) { return text; } // live
    }

    public static class Unnamed {
        public static String whisper(String text) { return text; } // dead from rta
    }

    public static void main(String[] args) throws Exception {
        String sheet = "<s:stylesheet version='1.0' xmlns:s='http://www.w3.org/1999/XSL/Transform'"
                + " xmlns:own='xalan://Stylesheet$Functions'><s:template match='/'>"
                + "<s:value-of select=\"own:shout('a')\"/></s:template></s:stylesheet>";
        TransformerFactory.newInstance()
                .newTransformer(new StreamSource(new StringReader(sheet)))
                .transform(new StreamSource(new StringReader("<a/>")), new StreamResult(new StringWriter()));
    }
}
