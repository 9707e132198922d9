package warpeval.validate.skill;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.diff.DiffEntry;
import org.eclipse.jgit.patch.FileHeader;
import org.eclipse.jgit.patch.FormatError;
import org.eclipse.jgit.patch.Patch;
import org.jspecify.annotations.Nullable;
import warpeval.validate.common.Findings;
import warpeval.validate.own.PageCheck;
import warpeval.validate.page.Link;
import warpeval.validate.page.ParsedSection;
import warpeval.validate.read.Code;
import warpeval.validate.read.DirectoryReader;
import warpeval.validate.read.Limits;
import warpeval.validate.read.ParsedReport;
import warpeval.validate.read.ReportJson;
import warpeval.validate.read.Results;

/**
 * Links lead to files inside the directory, and patches are patches.
 *
 * @param packages the paths that came from installed packages, and so are in no commit
 */
public record ArtifactCheck(
    ParsedReport report,
    DirectoryReader files,
    @Nullable PatchTarget repo,
    List<String> packages,
    Limits limits,
    Findings findings) {
  private static final Code LINK_BROKEN = Code.error("link-broken");
  private static final Code LINK_OUTSIDE = Code.error("link-outside");
  private static final Code PATCH_INVALID = Code.error("patch-invalid");
  private static final Code PATCH_REFUSED = Code.error("patch-refused");
  private static final Code PATCH_UNCHECKED = Code.warning("patch-unchecked");

  public void run() {
    // A seam's heading holds a path of the target, whatever folder that starts with.
    List<Link> links =
        report.sections().stream().flatMap(ParsedSection::texts).flatMap(Link::in).toList();
    links.forEach(this::link);
    Stream.of(ReportJson.FILE, PageCheck.FILE, Results.JOURNAL)
        .filter(file -> files.writtenByThisTool() && !files.has(file))
        .forEach(
            file ->
                findings.addIn(
                    file,
                    LINK_BROKEN,
                    1,
                    "This tool's reports have this file. Run `warp-eval report` to write it"
                        + " again."));
    for (String escape : files.escapes()) {
      findings.addIn(
          escape,
          LINK_OUTSIDE,
          1,
          "This symbolic link leads out of the report. Replace it with a copy of its target.");
    }
    Stream.concat(
            files.filesUnder("solutions/").stream(),
            links.stream().flatMap(link -> files.filesOf(link).stream()))
        .filter(file -> file.matches("(?i).*\\.(patch|diff)"))
        .distinct()
        .forEach(this::patch);
  }

  private void link(Link link) {
    // Git drops an empty folder.
    boolean mayBeAbsent = link.path().equals("solutions/") || link.path().equals("results/");
    if (files.leaves(link)) {
      findings.add(
          LINK_OUTSIDE,
          link.line(),
          "`%s` leads out of the report. Copy the file into the directory and link the copy.",
          link.path());
    } else if (!files.exists(link) && !mayBeAbsent) {
      findings.add(
          LINK_BROKEN,
          link.line(),
          "`%s` does not exist. Add the file, or correct the link.",
          link.path());
    }
  }

  private void patch(String file) {
    var patch = new Patch();
    Optional<String> defect = read(files.text(file), patch);
    Optional<String> commit = report.commit();
    if (defect.isPresent()) {
      findings.addIn(
          file,
          PATCH_INVALID,
          1,
          "This is no usable patch: %s. Write it again with `git diff`.",
          defect.get());
    } else if (repo != null && changesAPackage(patch)) {
      findings.addIn(
          file,
          PATCH_UNCHECKED,
          1,
          "The patch changes an installed package (--package), which the commit does not hold, so"
              + " it was not tried. Apply it where that package is installed.");
    } else if (repo != null && commit.isPresent()) {
      repo.refusal(commit.get(), files.bytes(file))
          .ifPresent(
              reason ->
                  findings.addIn(
                      file,
                      PATCH_REFUSED,
                      1,
                      "The patch does not apply alone to %s (%s). Name the code that was evaluated,"
                          + " or write the patch against it.",
                      commit.get(),
                      reason));
    }
  }

  private boolean changesAPackage(Patch patch) {
    limits.spendOnPairs((long) patch.getFiles().size() * packages.size());
    return patch.getFiles().stream()
        .map(FileHeader::getOldPath)
        .anyMatch(
            path ->
                packages.stream()
                    .anyMatch(
                        name ->
                            path.startsWith(name + "/")
                                || path.equals(name + ".py")
                                || path.equals(name)));
  }

  /** Returns what is wrong with the text. */
  private static Optional<String> read(String text, Patch patch) {
    byte[] bytes = text.getBytes(UTF_8);
    try {
      patch.parse(bytes, 0, bytes.length);
    } catch (IndexOutOfBoundsException | IllegalArgumentException cutShort) {
      return Optional.of("a header is malformed");
    }
    Optional<String> error =
        patch.getErrors().stream()
            .filter(found -> found.getSeverity() == FormatError.Severity.ERROR)
            .map(FormatError::getMessage)
            .findFirst();
    return error.isPresent() || patch.getFiles().stream().anyMatch(ArtifactCheck::changesSomething)
        ? error
        : Optional.of("it changes nothing");
  }

  private static boolean changesSomething(FileHeader file) {
    return file.getHunks().stream().anyMatch(hunk -> !hunk.toEditList().isEmpty())
        || file.getPatchType() == FileHeader.PatchType.GIT_BINARY
        || file.getChangeType() != DiffEntry.ChangeType.MODIFY;
  }
}
