// The names of the classes stand only in the application's resource files.
// java: app.Main
// calligraph: --main app.Main
package app;

import java.io.InputStream;
import java.util.Properties;

class Main {
    static Object build(String name) throws ReflectiveOperationException {
        return Class.forName(name).getDeclaredConstructor().newInstance();
    }

    public static void main(String[] args) throws Exception {
        var tasks = new Properties();
        try (InputStream in = Main.class.getResourceAsStream("tasks.properties")) {
            tasks.load(in);
        }
        build(tasks.getProperty("copy")).toString();
        try (InputStream in = Main.class.getResourceAsStream("/plugins.xml")) {
            build(new String(in.readAllBytes(), "UTF-8").split("\"")[1]);
        }
    }
}

class Copy {
    Copy() {} // live

    public String toString() { return ""; } // live
}

class Plugin {
    Plugin() {} // live
}

class Unnamed {
    Unnamed() {} // dead from rta
}
