// A proxy takes its interfaces from the object that it wraps, and is cast only after a list has held it.
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;

class ProxyOfInterfaces {
    interface Greeter {
        void greet();
    }

    static class Polite implements Greeter {
        public void greet() { System.out.println("hello"); } // live

        public void leave() {} // dead from rta
    }

    record Forwarder(Object target) implements InvocationHandler {
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Exception { // live
            return method.invoke(target, arguments);
        }
    }

    static Object wrap(Object target) {
        Class<?> type = target.getClass();
        return Proxy.newProxyInstance(type.getClassLoader(), type.getInterfaces(), new Forwarder(target));
    }

    public static void main(String[] args) {
        ((Greeter) List.of(wrap(new Polite())).get(0)).greet();
    }
}
