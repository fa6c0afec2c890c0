// An object that is built by reflection is configured through the setters and adders that it is found to have.
// java: Beans Colour Child
import java.lang.reflect.Method;

class Beans {
    public static class Child {
        public Child() {} // live

        void use() {} // live
    }

    public static class Base {
        public void setColour(String colour) {} // live
    }

    public static class Widget extends Base {
        public void addChild(Child child) { // live
            child.use();
        }

        private void helper() {} // dead from rta
    }

    public static class NeverBuilt {
        public void setColour(String colour) {} // dead from rta
    }

    static void configure(Object bean, String property) throws ReflectiveOperationException {
        for (Method method : bean.getClass().getMethods()) {
            if (method.getName().substring(3).equals(property)) {
                method.invoke(bean, method.getParameterTypes()[0].getConstructor().newInstance());
            }
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Object bean = Class.forName("Beans$Widget").getConstructor().newInstance();
        for (String property : args) {
            configure(bean, property);
        }
    }
}
