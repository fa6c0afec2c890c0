// A name is built from a constant prefix or suffix and a part known only at run time.
// java: NameParts Html Zip
class NameParts {
    static class HtmlWriter {
        HtmlWriter() {} // live
    }

    static class CodecZip {
        CodecZip() {} // live
    }

    static class HtmlReader {
        HtmlReader() {} // dead from rta
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Class.forName("NameParts$" + args[0] + "Writer").getDeclaredConstructor().newInstance();
        String codec = new StringBuilder("NameParts$Codec").append(args[1]).toString();
        Class.forName(codec).getDeclaredConstructor().newInstance();
    }
}
