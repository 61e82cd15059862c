package dev.holdup.base.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

@Execution(CONCURRENT)
class LibraryLoggerIT {
  @Test
  void hasEveryMethodThatThePackagedLibrariesCall() throws IOException {
    Set<String> called = new HashSet<>();
    Set<String> declared = new HashSet<>();
    Set<String> types = new HashSet<>();
    Remapper observer =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String mapMethodName(String owner, String name, String descriptor) {
            if (owner.equals(Type.getInternalName(LibraryLogger.class)) && !name.equals("<init>")) {
              called.add(name + descriptor);
            }
            return name;
          }

          @Override
          public String map(String type) {
            types.add(type);
            return type;
          }
        };
    try (ZipFile jar = new ZipFile(Launch.AGENT.toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().contains("/LibraryLogger.class")) {
          ClassNode logger = new ClassNode();
          new ClassReader(jar.getInputStream(entry)).accept(logger, ClassReader.SKIP_CODE);
          logger.methods.forEach(method -> declared.add(method.name + method.desc));
        } else if (entry.getName().contains(".class")) {
          new ClassReader(jar.getInputStream(entry))
              .accept(new ClassRemapper(new ClassNode(), observer), ClassReader.SKIP_DEBUG);
        }
      }
    }

    assertThat(called).isNotEmpty().isSubsetOf(declared);
    assertThat(types.stream().filter(type -> type.startsWith("java/util/logging/")))
        .as("types that leave the log manager alone")
        .isSubsetOf("java/util/logging/Level");
  }
}
