// A serialiser reads the getters and the record components of objects that `new` made and a list holds.
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;

class GettersOfAnyObject {
    public static class Person {
        public String getName() { return "Ada"; } // live

        public void setName(String name) {} // dead from rta

        public void greet() {} // dead from rta
    }

    public static class NeverBuilt {
        public String getName() { return "Bob"; } // dead from rta
    }

    record Point(int x) {
        public int x() { return x; } // live

        public int doubled() { return 2 * x; } // dead from rta
    }

    static void write(Object object) throws ReflectiveOperationException {
        if (object instanceof Record) {
            for (RecordComponent component : object.getClass().getRecordComponents()) {
                component.getAccessor().invoke(object);
            }
            return;
        }
        Method[] methods = object.getClass().getMethods();
        for (Method getter : Arrays.stream(methods).filter(it -> it.getName().startsWith("get")).toList()) {
            getter.invoke(object);
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        for (Object object : List.of(new Person(), new Point(1))) {
            write(object);
        }
    }
}
