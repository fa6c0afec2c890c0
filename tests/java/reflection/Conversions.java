// The JDK makes values from text, and text from beans.
import java.beans.XMLEncoder;
import java.io.ByteArrayOutputStream;
import javax.swing.text.DefaultFormatter;

public class Conversions {
    public static class Price {
        public Price(String text) {} // live
    }

    public static class Basket {
        int count;

        public Basket() {} // live

        Basket(int count) { this.count = count; }

        public int getCount() { return count; } // live

        public void setCount(int count) { this.count = count; } // live

        public void clear() {} // dead from rta
    }

    public static void main(String[] args) throws Exception {
        DefaultFormatter formatter = new DefaultFormatter();
        formatter.setValueClass(Price.class);
        formatter.stringToValue("1");

        try (XMLEncoder encoder = new XMLEncoder(new ByteArrayOutputStream())) {
            encoder.writeObject(new Basket(3));
        }
    }
}
