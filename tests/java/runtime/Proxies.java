// A call on a proxy goes to its handler with the arguments, and the handler's result comes back.
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

class Proxies {
    interface Service {
        Reply ask(Request request);
    }

    static class Request {
        void read() {} // live
    }

    static class Reply {
        void use() {} // live
    }

    static class Handler implements InvocationHandler {
        public Object invoke(Object proxy, Method method, Object[] arguments) { // live
            ((Request) arguments[0]).read();
            return new Reply();
        }
    }

    static class NeverMade implements InvocationHandler {
        public Object invoke(Object proxy, Method method, Object[] arguments) { return null; } // dead from rta
    }

    static Service connect() {
        Class<?>[] interfaces = {Service.class};
        return (Service) Proxy.newProxyInstance(Proxies.class.getClassLoader(), interfaces, new Handler());
    }

    public static void main(String[] args) {
        connect().ask(new Request()).use();
    }
}
