// java.beans finds the getters and setters, and the program invokes them.
import java.beans.Introspector;
import java.beans.PropertyDescriptor;

class Introspection {
    public static class Widget {
        public String getColour() { return "red"; } // live

        public void setColour(String colour) {} // live

        private void helper() {} // dead from rta
    }

    public static void main(String[] args) throws Exception {
        Object bean = Class.forName("Introspection$Widget").getConstructor().newInstance();
        for (PropertyDescriptor property : Introspector.getBeanInfo(bean.getClass(), Object.class).getPropertyDescriptors()) {
            property.getWriteMethod().invoke(bean, property.getReadMethod().invoke(bean));
        }
    }
}
