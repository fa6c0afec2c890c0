// The JDK builds classes whose names it computes, or is given in passing.
// java: -Djava.awt.headless=true -Djavax.xml.parsers.SAXParserFactory=Conventions$Parsers Conventions
import java.beans.BeanDescriptor;
import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.beans.PropertyEditorManager;
import java.beans.PropertyEditorSupport;
import java.beans.SimpleBeanInfo;
import java.lang.management.ManagementFactory;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.swing.UIDefaults;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;

public class Conventions {
    public static class Colour {
        public int hue() { return 0; } // live

        public void shift(int hue) {} // live
    }

    public static class ColourBeanInfo extends SimpleBeanInfo {
        public BeanDescriptor getBeanDescriptor() { return null; } // live
    }

    public static class ColourEditor extends PropertyEditorSupport {
        public void setAsText(String text) {} // live
    }

    public static class Parsers extends SAXParserFactory {
        public SAXParser newSAXParser() { return null; } // live

        public void setFeature(String name, boolean value) {}

        public boolean getFeature(String name) { return false; }
    }

    public static class Icons {
        public Icons(String name) {} // live

        public static Object folder() { return 1; } // live

        public static Object file() { return 2; } // dead from rta
    }

    public interface FanMBean {
        void spin();
    }

    public static class Fan implements FanMBean {
        public Fan() {} // live

        public void spin() {} // live
    }

    public static void main(String[] args) throws Exception {
        Introspector.getBeanInfo(Colour.class);
        PropertyDescriptor hue = new PropertyDescriptor("hue", Colour.class, "hue", "shift");
        hue.getWriteMethod().invoke(new Colour(), hue.getReadMethod().invoke(new Colour()));
        PropertyEditorManager.findEditor(Colour.class).setAsText("red");
        SAXParserFactory.newInstance().newSAXParser();

        UIDefaults defaults = new UIDefaults();
        defaults.put("made", new UIDefaults.ProxyLazyValue("Conventions$Icons", new Object[] {"disk"}));
        defaults.put("called", new UIDefaults.ProxyLazyValue("Conventions$Icons", "folder"));
        defaults.get("made");
        defaults.get("called");

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName fan = new ObjectName("test:type=Fan");
        server.createMBean("Conventions$Fan", fan);
        server.invoke(fan, "spin", null, null);
    }
}
