// JMX takes the values of an MXBean apart and builds them again, and manages any interface that it is given.
import java.lang.management.ManagementFactory;
import java.util.List;
import javax.management.Attribute;
import javax.management.MBeanServer;
import javax.management.MXBean;
import javax.management.ObjectName;
import javax.management.StandardMBean;
import javax.management.openmbean.CompositeData;

class OpenData {
    public static class Part {
        public static Part from(CompositeData data) { return new Part(); } // live

        public int getSize() { return 1; } // live

        void fit() {} // live

        public int weigh() { return 2; } // dead from rta
    }

    public static class Whole {
        public Whole() {} // live

        Whole(int unused) {}

        public List<Part> getParts() { return List.of(new Part()); } // live

        public void setParts(List<Part> parts) { parts.get(0).fit(); } // live
    }

    @MXBean
    public interface Stock {
        Whole getWhole();

        void setWhole(Whole whole);
    }

    public static class Store implements Stock {
        public Whole getWhole() { return new Whole(0); } // live

        public void setWhole(Whole whole) {} // live
    }

    public interface Switch {
        void flip();
    }

    public static class Lamp implements Switch {
        public void flip() {} // live

        public void unmanaged() {} // dead from rta
    }

    public static class Reading {
        public int getValue() { return 1; } // live
    }

    public interface Meter {
        Reading getReading();
    }

    public static void main(String[] args) throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName store = new ObjectName("test:type=Store");
        server.registerMBean(new Store(), store);
        server.setAttribute(store, new Attribute("Whole", server.getAttribute(store, "Whole")));

        ObjectName lamp = new ObjectName("test:type=Lamp");
        server.registerMBean(new StandardMBean(new Lamp(), Switch.class), lamp);
        server.invoke(lamp, "flip", null, null);

        ObjectName meter = new ObjectName("test:type=Meter");
        server.registerMBean(new StandardMBean(Reading::new, Meter.class, true), meter);
        server.getAttribute(meter, "Reading");
    }
}
