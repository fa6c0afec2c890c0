// JMX and java.beans call the program's methods by name.
import java.beans.Expression;
import java.beans.PropertyEditorManager;
import java.beans.PropertyEditorSupport;
import java.lang.management.ManagementFactory;
import javax.management.MBeanServer;
import javax.management.ObjectName;

class CalledByTheJdk {
    public interface CounterMBean {
        int getCount();
    }

    public static class Counter implements CounterMBean {
        public int getCount() { return 1; } // live

        public int unmanaged() { return 2; } // dead from rta
    }

    public static class Oracle {
        public int answer() { return 42; } // live
    }

    public static class Editor extends PropertyEditorSupport {
        @Override
        public String getAsText() { return "oracle"; } // live
    }

    public static void main(String[] args) throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName name = new ObjectName("test:type=Counter");
        server.registerMBean(new Counter(), name);
        server.getAttribute(name, "Count");

        new Expression(new Oracle(), "answer", null).getValue();

        PropertyEditorManager.registerEditor(Oracle.class, Editor.class);
        PropertyEditorManager.findEditor(Oracle.class).getAsText();
    }
}
