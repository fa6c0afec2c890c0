// Reflection goes from a class to its members, its permitted subclasses, its type arguments and the types of its parts.
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;

class RelatedClasses {
    static class Commands {
        static class Help {
            Help() {} // live
        }
    }

    sealed interface Shape {}

    static final class Circle implements Shape {
        Circle() {} // live
    }

    static class Entity {
        Entity() {} // live
    }

    abstract static class Store<T> {
        Class<?> stored() {
            return (Class<?>) ((ParameterizedType) getClass().getGenericSuperclass()).getActualTypeArguments()[0];
        }
    }

    static class Clock {
        Clock() {} // live
    }

    static class Service {
        Service(Clock clock) {} // live
    }

    static class Address {
        Address() {} // live
    }

    static class Form {
        Address address;
    }

    static class Unrelated {
        Unrelated() {} // dead from rta
    }

    static Object build(Class<?> type) throws ReflectiveOperationException {
        Constructor<?> constructor = type.getDeclaredConstructors()[0];
        Class<?>[] needs = constructor.getParameterTypes();
        Object[] arguments = new Object[needs.length];
        for (int at = 0; at < needs.length; at++) {
            arguments[at] = build(needs[at]);
        }
        return constructor.newInstance(arguments);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        build(Commands.class.getDeclaredClasses()[0]);
        build(Shape.class.getPermittedSubclasses()[0]);
        build(new Store<Entity>() {}.stored());
        build(Service.class);
        build(Form.class.getDeclaredFields()[0].getType());
    }
}
