// A bundle's base name stands for its class and for those of its locales.
import java.util.ListResourceBundle;
import java.util.Locale;
import java.util.ResourceBundle;

class Bundles {
    static class Icon {
        void draw() {} // live
    }

    public static class Texts extends ListResourceBundle {
        protected Object[][] getContents() { return new Object[][] {{"icon", new Icon()}}; } // live
    }

    public static class Texts_fr extends ListResourceBundle {
        protected Object[][] getContents() { return new Object[0][]; } // live
    }

    public static class Unasked extends ListResourceBundle {
        protected Object[][] getContents() { return new Object[0][]; } // dead from rta
    }

    public static void main(String[] args) {
        ((Icon) ResourceBundle.getBundle("Bundles$Texts", Locale.FRENCH).getObject("icon")).draw();
    }
}
