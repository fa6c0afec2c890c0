// A runner picks the methods of any object by how their names start or end.
import java.lang.reflect.Method;
import java.util.List;

class FilteredMethods {
    static int calls;

    static class Suite {
        void testSum() { calls++; } // live

        private void clickHandler() { calls++; } // live

        void helper() { calls++; } // dead from rta
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        for (Object suite : List.of(new Suite())) {
            for (Method method : suite.getClass().getDeclaredMethods()) {
                if (method.getName().startsWith("test") || method.getName().endsWith("Handler")) {
                    method.setAccessible(true);
                    method.invoke(suite);
                }
            }
        }
    }
}
