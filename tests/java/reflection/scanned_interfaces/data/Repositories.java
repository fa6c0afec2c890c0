package data;

import java.io.File;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

public class Repositories {
    public interface Repository {
        void open();
    }

    public static void openAll(File folder) throws Exception {
        for (String file : folder.list()) {
            if (!file.endsWith(".class")) continue;
            Class<?> found = Class.forName(folder.getName() + file.replaceAll("(.*)[.]class", ".$1"));
            Object proxy = Proxy.newProxyInstance(found.getClassLoader(), new Class<?>[] {found}, Repositories::answer);
            ((Repository) proxy).open();
        }
    }

    static Object answer(Object proxy, Method method, Object[] arguments) throws Throwable {
        Class<?> owner = method.getDeclaringClass();
        MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(owner, MethodHandles.lookup());
        return lookup.findSpecial(owner, method.getName(), MethodType.methodType(void.class), owner).invoke(proxy);
    }
}
