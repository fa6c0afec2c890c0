// Seldom-used ways to get a method handle, an object or an initialised class.
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc.Kind;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle.AccessMode;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import sun.reflect.ReflectionFactory;

@SuppressWarnings({"serial", "deprecation"})
class Indirections {
    static Object constant() { return 1; } // live

    static class Described {
        static void run() {} // live

        static void idle() {} // dead from rta
    }

    static class Holder {
        static Runnable task = new Runnable() {
            public void run() {} // live
        };
    }

    static class Unconstructed {
        Unconstructed(int unused) {}

        void use() {} // live
    }

    static class Versioned implements Serializable {
        private static final long serialVersionUID = version();

        static long version() { return 1; } // live
    }

    enum Level {
        LOW;

        Level() {} // live
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Rated {
        Level value();
    }

    @Rated(Level.LOW)
    static class Film {}

    enum Unit {
        METRE;

        Unit() {} // live
    }

    static class Limits {
        static final Object MOST = most();

        static Object most() { return 1; } // live
    }

    interface Service {
        void serve();
    }

    static class Handler implements InvocationHandler {
        public Object invoke(Object proxy, Method method, Object[] arguments) { return null; } // live
    }

    public static void main(String[] args) throws Throwable {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle constant = lookup.findStatic(Indirections.class, "constant", MethodType.methodType(Object.class));
        ConstantBootstraps.invoke(lookup, "name", Object.class, constant);

        ConstantBootstraps.enumConstant(lookup, "METRE", Unit.class);
        ConstantBootstraps.getStaticFinal(lookup, "MOST", Object.class, Limits.class);

        ClassDesc owner = ClassDesc.of("Indirections$Described");
        MethodHandleDesc run = MethodHandleDesc.ofMethod(Kind.STATIC, owner, "run", MethodTypeDesc.ofDescriptor("()V"));
        ((MethodHandle) run.resolveConstantDesc(lookup)).invoke();

        MethodHandle task = lookup.findStaticVarHandle(Holder.class, "task", Runnable.class).toMethodHandle(AccessMode.GET);
        ((Runnable) task.invoke()).run();

        ReflectionFactory factory = ReflectionFactory.getReflectionFactory();
        var skipping = factory.newConstructorForSerialization(Unconstructed.class, Object.class.getConstructor());
        ((Unconstructed) skipping.newInstance()).use();

        ObjectStreamClass.lookup(Versioned.class);
        Film.class.getAnnotations();

        Class<?> proxy = Proxy.getProxyClass(Service.class.getClassLoader(), Service.class);
        ((Service) proxy.getConstructor(InvocationHandler.class).newInstance(new Handler())).serve();
    }
}
