// An annotation is an object that the JDK makes, whose elements give classes and enum constants.
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

class Annotations {
    enum Level {
        HIGH;

        void use() {} // live
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Handled {
        Class<?> by();

        Level level();
    }

    static class Handler {
        Handler() {} // live
    }

    @Handled(by = Handler.class, level = Level.HIGH)
    static class Subject {
        void unused() {} // dead from rta
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Handled handled = Subject.class.getAnnotation(Handled.class);
        handled.by().getDeclaredConstructor().newInstance();
        handled.level().use();
    }
}
