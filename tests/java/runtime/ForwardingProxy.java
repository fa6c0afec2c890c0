// A handler passes the Method that it is given on to a real object.
import java.lang.reflect.Proxy;

class ForwardingProxy {
    interface Service {
        void serve();
    }

    static class Real implements Service {
        public void serve() {} // live

        private void unused() {} // dead from rta
    }

    static Object wrap() {
        Object real = new Real();
        return Proxy.newProxyInstance(
                ForwardingProxy.class.getClassLoader(),
                new Class<?>[] {Service.class},
                (proxy, method, arguments) -> method.invoke(real, arguments));
    }

    public static void main(String[] args) {
        ((Service) wrap()).serve();
    }
}
