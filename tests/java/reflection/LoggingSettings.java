// The JDK builds the classes that a logging configuration names, be that in a string or outside the program.
// java: -Dformatter=LoggingSettings$Brief LoggingSettings
import java.io.ByteArrayInputStream;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

public class LoggingSettings {
    public static class Silent extends Handler {
        public void publish(LogRecord record) {} // live

        public void flush() {}

        public void close() {}
    }

    public static class Brief extends Formatter {
        public String format(LogRecord record) { return ""; } // live
    }

    public static class Setup {
        public Setup() {} // live
    }

    public static class Unnamed {
        public Unnamed() {} // dead from rta
    }

    public static void main(String[] args) throws Exception {
        String settings = "config=LoggingSettings$Setup\n"
                + "handlers=LoggingSettings$Silent,java.util.logging.ConsoleHandler\n"
                + "java.util.logging.ConsoleHandler.formatter=" + System.getProperty("formatter");
        LogManager.getLogManager().readConfiguration(new ByteArrayInputStream(settings.getBytes()));
        Logger.getLogger("test").info("message");
    }
}
