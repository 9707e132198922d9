package warpeval;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.engine.upkeep.Doctor;
import warpeval.measure.process.HostProbes;
import warpeval.measure.process.LocalRunner;
import warpeval.protocol.plan.Scope;
import warpeval.protocol.state.Authorization;
import warpeval.protocol.state.Evaluation;

class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("warpeval");

  @ParameterizedTest
  @CsvSource({
    "protocol, ''",
    "io, ''",
    "validate, io",
    "journal, protocol io",
    "repo, protocol io",
    "choices, protocol io",
    "evidence, protocol io",
    "measure, protocol io",
    "report, protocol io",
    "screen, protocol io repo",
    "terminal, protocol io report",
    "verdict, protocol io repo",
    "recipes, protocol io",
    "mcp, protocol io choices engine journal repo validate evidence",
    "cli, protocol io choices engine journal validate evidence mcp"
  })
  void theFlowGoesOneWay(String name, String allowed) {
    Stream<String> own =
        Stream.of((name + " " + allowed).strip().split(" ", -1))
            .map(each -> "warpeval." + each + "..");
    String[] packages =
        Stream.concat(
                own,
                Stream.of(
                    "java..",
                    "com..",
                    "org..",
                    "freemarker..",
                    "picocli..",
                    "io.modelcontextprotocol..",
                    "reactor..",
                    ""))
            .toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage("warpeval." + name + "..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(packages)
        .check(SOURCE);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("warpeval.(**)").should().beFreeOfCycles().check(SOURCE);
  }

  @Test
  void theProtocolDoesNoInputOrOutput() {
    noClasses()
        .that()
        .resideInAPackage("warpeval.protocol..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.io", "java.nio..", "java.net..", "com..")
        .check(SOURCE);
  }

  @Test
  void onlyTheRunnerAndTheDoctorsProbesStartProcesses() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(LocalRunner.class, HostProbes.class)
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(ProcessBuilder.class, Process.class)
        .check(SOURCE);
    noClasses()
        .that()
        .doNotBelongToAnyOf(Doctor.class)
        .should()
        .callMethod(HostProbes.class, "ask", Path.class, HostProbes.Probe.class, Map.class)
        .check(SOURCE);
  }

  @Test
  void onlyAnEvaluationYieldsAnAuthorization() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(Evaluation.class)
        .should()
        .callConstructor(Authorization.class, Scope.class)
        .check(SOURCE);
    assertThat(Authorization.class.getConstructors()).isEmpty();
  }
}
