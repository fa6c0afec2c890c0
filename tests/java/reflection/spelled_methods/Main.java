// The names of methods come from a resource and from a list, and their receivers from a map.
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Properties;

class Main {
    static int calls;

    public static class View {
        public void refresh() { calls++; } // live

        private void repaint() { calls++; } // live

        public void logged() { System.out.println("logged"); } // dead from rta

        public void unnamed() { calls++; } // dead from rta
    }

    public static class NeverBuilt {
        public void refresh() { calls++; } // dead from rta
    }

    static class Job {
        static void prepare() { calls++; } // live
    }

    public static void main(String[] args) throws Exception {
        Properties actions = new Properties();
        actions.load(Main.class.getResourceAsStream("/actions.properties"));
        Object view = Map.of("main", new View()).get("main");
        for (String name : List.of(actions.getProperty("action"), "repaint")) {
            Method method = view.getClass().getDeclaredMethod(name);
            method.setAccessible(true);
            method.invoke(view);
        }
        Class.forName(actions.getProperty("class")).getDeclaredMethod(actions.getProperty("step")).invoke(null);
    }
}
