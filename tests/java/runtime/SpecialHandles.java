// A special method handle runs the method that it names, although the receiver overrides it.
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Proxy;

class SpecialHandles {
    static class Base {
        void found() {} // live

        void unreflected() {} // live

        void ofUnknownClass() {} // live

        void overridden() {} // dead from rta
    }

    static class Derived extends Base {
        void found() {}

        void unreflected() {}

        void ofUnknownClass() {}

        void overridden() {} // live

        void callBase() throws Throwable {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            lookup.findSpecial(Base.class, "found", methodType(void.class), Derived.class).invoke(this);
            lookup.unreflectSpecial(Base.class.getDeclaredMethod("unreflected"), Derived.class).invoke(this);
            Class<?> parent = getClass().getSuperclass();
            lookup.findSpecial(parent, "ofUnknownClass", methodType(void.class), Derived.class).invoke(this);
            overridden();
        }
    }

    static class Listed {
        void first() {} // live
    }

    static class Lister extends Listed {
        void first() {}

        void callAll() throws Throwable {
            for (java.lang.reflect.Method method : Listed.class.getDeclaredMethods()) {
                MethodHandles.lookup().unreflectSpecial(method, Lister.class).invoke(this);
            }
        }
    }

    static class Top {
        void named() {}

        void kept() {} // live
    }

    static class Middle extends Top {
        void named() {} // live
    }

    static class Bottom extends Middle {
        void named() {}

        void kept() {}

        void callAbove() throws Throwable {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            lookup.findSpecial(Top.class, "named", methodType(void.class), Bottom.class).invoke(this);
            lookup.unreflectSpecial(java.util.List.of(Top.class.getDeclaredMethod("kept")).get(0), Bottom.class).invoke(this);
        }
    }

    interface Greeter {
        default void greet() {} // live
    }

    public static void main(String[] args) throws Throwable {
        new Derived().callBase();
        new Lister().callAll();
        new Bottom().callAbove();

        Class<?>[] interfaces = {Greeter.class};
        Object greeter = Proxy.newProxyInstance(Greeter.class.getClassLoader(), interfaces, (proxy, method, given) -> {
            MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(Greeter.class, MethodHandles.lookup());
            return lookup.unreflectSpecial(method, Greeter.class).bindTo(proxy).invokeWithArguments();
        });
        ((Greeter) greeter).greet();
    }
}
