// A class literal reaches newInstance through a table and a helper, and arguments reach the constructor.
import java.util.Map;

class ClassLiterals {
    static class Setting {
        void read() {} // live
    }

    static class Listed {
        public Listed(Setting setting) { // live
            setting.read();
        }

        public String toString() { return ""; } // live

        void unused() {} // dead from rta
    }

    static class Unlisted {
        public Unlisted(Setting setting) {} // dead from rta
    }

    static final Map<String, Class<?>> KINDS = Map.of("listed", Listed.class);

    static <T> T build(Class<T> kind) throws ReflectiveOperationException {
        return kind.getConstructor(Setting.class).newInstance(new Setting());
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        build(KINDS.get("listed")).toString();
    }
}
