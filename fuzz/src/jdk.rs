//! A made-up JDK, which loads hundreds of times faster than a real one. All its methods are native.

use std::path::PathBuf;
use std::sync::LazyLock;

use crate::class_writer::{ClassWriter, NATIVE, PUBLIC, STATIC};

const OBJECT: &str = "java/lang/Object";

pub static HOME: LazyLock<PathBuf> = LazyLock::new(|| {
    let mut folder = PathBuf::new();
    for (name, members) in classes() {
        let mut class = ClassWriter::new(&name, if name == OBJECT { "" } else { OBJECT });
        class.version = 69;
        for (is_static, member) in members {
            class.declare(PUBLIC | NATIVE | if is_static { STATIC } else { 0 }, &member, &[]);
        }
        folder = crate::save(&format!("jdk/{name}.class"), &class.finish());
        (0..name.split('/').count()).for_each(|_| _ = folder.pop());
    }
    std::fs::create_dir(folder.join("lib")).unwrap();
    let mut jar = std::process::Command::new("jar");
    assert!(jar.args(["-c0Mf", "lib/rt.jar", "java"]).current_dir(&folder).status().unwrap().success());
    folder
});

/// Each line is a class below `java/` and its methods, static ones after `+`. In descriptors, `O` is `Object`,
/// `T` is `String` and `K` is `Class`.
const TABLE: &str = "
    lang/Object <init>:()V toString:()T hashCode:()I equals:(O)Z getClass:()K clone:()O
    lang/String concat:(T)T intern:()T replace:(CC)T equals:(O)Z startsWith:(T)Z endsWith:(T)Z +valueOf:(O)T
    lang/StringBuilder <init>:()V <init>:(T)V toString:()T
    lang/StringBuilder append:(T)Ljava/lang/StringBuilder; append:(O)Ljava/lang/StringBuilder; append:(C)Ljava/lang/StringBuilder;
    lang/Class +forName:(T)K getName:()T newInstance:()O asSubclass:(K)K cast:(O)O getEnumConstants:()[O
    lang/Class getMethod:(T[K)Ljava/lang/reflect/Method; getDeclaredMethods:()[Ljava/lang/reflect/Method;
    lang/Class getDeclaredField:(T)Ljava/lang/reflect/Field; getFields:()[Ljava/lang/reflect/Field;
    lang/Class getConstructor:([K)Ljava/lang/reflect/Constructor; getInterfaces:()[K getDeclaredClasses:()[K
    lang/Class getAnnotation:(K)Ljava/lang/annotation/Annotation; getGenericSuperclass:()Ljava/lang/reflect/Type;
    lang/reflect/Method invoke:(O[O)O getName:()T isAnnotationPresent:(K)Z
    lang/reflect/Field get:(O)O set:(OO)V getType:()K getName:()T
    lang/reflect/Constructor newInstance:([O)O getParameterTypes:()[K
    lang/reflect/Proxy +newProxyInstance:(Ljava/lang/ClassLoader;[KLjava/lang/reflect/InvocationHandler;)O
    lang/invoke/MethodHandles$Lookup findVirtual:(KTLjava/lang/invoke/MethodType;)Ljava/lang/invoke/MethodHandle;
    lang/invoke/MethodHandle invokeWithArguments:([O)O
    lang/System +arraycopy:(OIOII)V +setProperty:(TT)T
    lang/Enum +valueOf:(KT)Ljava/lang/Enum;
    util/ServiceLoader +load:(K)Ljava/util/ServiceLoader;
    util/ResourceBundle +getBundle:(T)Ljava/util/ResourceBundle;
    io/ObjectOutputStream writeObject:(O)V
    io/ObjectInputStream readObject:()O
    lang/Throwable <init>:(T)V";

/// The others that must be there.
const EMPTY: [&str; 9] =
    ["StringBuffer", "Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];

/// Each class, with whether each method is static and its `name:descriptor`.
pub fn classes() -> impl Iterator<Item = (String, Vec<(bool, String)>)> {
    let mut classes = std::collections::BTreeMap::from(EMPTY.map(|name| (format!("java/lang/{name}"), Vec::new())));
    for (class, methods) in TABLE.lines().filter_map(|line| line.trim().split_once(' ')) {
        let methods = methods.split(' ').map(|it| (it.starts_with('+'), spelled_out(it.trim_start_matches('+'))));
        classes.entry(format!("java/{class}")).or_default().extend(methods);
    }
    classes.into_iter()
}

/// Expands the abbreviations in `name:descriptor`.
pub fn spelled_out(member: &str) -> String {
    let (name, descriptor) = member.split_once(':').unwrap();
    let mut in_name = false;
    let letters = descriptor.chars().map(|letter| {
        in_name = letter == 'L' || in_name && letter != ';';
        match (letter, in_name) {
            ('O', false) => "Ljava/lang/Object;".to_owned(),
            ('T', false) => "Ljava/lang/String;".to_owned(),
            ('K', false) => "Ljava/lang/Class;".to_owned(),
            _ => letter.to_string(),
        }
    });
    format!("{name}:{}", letters.collect::<String>())
}
