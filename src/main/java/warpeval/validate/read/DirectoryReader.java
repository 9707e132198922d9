package warpeval.validate.read;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import warpeval.io.TextFiles;
import warpeval.io.UserError;
import warpeval.validate.page.Link;

/** The files of a report, by their relative names. Nothing outside the directory is opened. */
public final class DirectoryReader {
  private static final List<String> FOLDERS = List.of("results", "solutions", "benchmarks");

  private static final int STEPS_OF_A_LOOKUP = 20;
  private static final Pattern WILDCARD = Pattern.compile("\\*+|\\{");
  private static final Pattern GLOB_SYNTAX = Pattern.compile("[*?\\[{\\\\]");

  private final Path root;
  private final Limits limits;
  private final NavigableMap<String, Long> sizes = new TreeMap<>();
  private final Set<String> escapes = new TreeSet<>();

  private int entries;

  private DirectoryReader(Path root, Limits limits) {
    this.root = root;
    this.limits = limits;
  }

  public static DirectoryReader open(Path directory, Limits limits) {
    if (!Files.isDirectory(directory)) {
      throw new UserError(
          directory
              + " is not a directory. Name the directory that holds "
              + ParsedReport.FILE
              + ".");
    }
    try {
      var opened = new DirectoryReader(directory.toRealPath(), limits);
      opened.list();
      return opened;
    } catch (IOException e) {
      throw unreadable(directory, e);
    }
  }

  private void list() throws IOException {
    Files.walkFileTree(
        root,
        EnumSet.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            boolean wanted =
                folder.equals(root)
                    || FOLDERS.contains(root.relativize(folder).getName(0).toString());
            return wanted && admit(folder)
                ? FileVisitResult.CONTINUE
                : FileVisitResult.SKIP_SUBTREE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (admit(file) && attributes.isRegularFile()) {
              sizes.put(name(file), attributes.size());
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            if (e instanceof FileSystemLoopException) {
              count(file);
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }
        });
  }

  /** Links to folders can make a few entries look like any number. */
  private void count(Path entry) {
    Limits.require(++entries, Limits.ENTRIES, root.toString(), "files, folders and links");
    limits.spend(Math.pow(entry.getNameCount(), 2) * STEPS_OF_A_LOOKUP);
  }

  private boolean admit(Path entry) {
    count(entry);
    if (leaves(entry)) {
      escapes.add(name(entry));
      return false;
    }
    return true;
  }

  /** The stricter rules for this tool's own reports apply. */
  public boolean writtenByThisTool() {
    return has(ReportJson.FILE) || has(Results.JOURNAL);
  }

  public boolean has(String file) {
    return sizes.containsKey(file);
  }

  public List<String> filesUnder(String prefix) {
    return sizes.tailMap(prefix).keySet().stream()
        .takeWhile(file -> file.startsWith(prefix))
        .toList();
  }

  /** The symbolic links that lead out of the directory. */
  public Set<String> escapes() {
    return escapes;
  }

  public boolean leaves(Link link) {
    return resolve(link).map(this::leaves).orElse(false);
  }

  public boolean exists(Link link) {
    return resolve(link).map(Files::exists).orElse(false) || !filesOf(link).isEmpty();
  }

  /** The file that a link names, or those that it matches as a glob. */
  public List<String> filesOf(Link link) {
    Optional<String> named = resolve(link).map(path -> name(path.normalize())).filter(this::has);
    if (named.isPresent()) {
      return List.of(named.get());
    }
    List<String> candidates = filesUnder(GLOB_SYNTAX.split(link.path(), 2)[0]);
    // A glob is matched by trying each place for each wildcard.
    long wildcards = WILDCARD.matcher(link.path()).results().count();
    for (String file : candidates) {
      double places = 1;
      for (long taken = 1; taken <= wildcards; taken++) {
        places *= 1 + (double) Math.max(file.length(), link.path().length()) / taken;
      }
      limits.spendOnPairs(1);
      limits.spend(places);
    }
    if (candidates.isEmpty()) {
      return List.of();
    }
    try {
      PathMatcher glob = root.getFileSystem().getPathMatcher("glob:" + link.path());
      return candidates.stream()
          .filter(file -> glob.matches(root.getFileSystem().getPath(file)))
          .toList();
    } catch (PatternSyntaxException | InvalidPathException noGlob) {
      return List.of();
    }
  }

  public byte[] bytes(String file) {
    Limits.require(size(file), Limits.bytesOf(file), file, "bytes");
    limits.spend((double) size(file));
    try {
      return Files.readAllBytes(root.resolve(file));
    } catch (IOException e) {
      throw unreadable(root.resolve(file), e);
    }
  }

  public String text(String file) {
    return TextFiles.decode(bytes(file));
  }

  public long size(String file) {
    return sizes.getOrDefault(file, 0L);
  }

  private Optional<Path> resolve(Link link) {
    try {
      return Optional.of(root.resolve(link.path()));
    } catch (InvalidPathException noPath) {
      return Optional.empty();
    }
  }

  private boolean leaves(Path path) {
    try {
      return !path.normalize().startsWith(root) || !path.toRealPath().startsWith(root);
    } catch (IOException absent) {
      return false;
    }
  }

  private String name(Path path) {
    return path.startsWith(root)
        ? root.relativize(path).toString().replace(File.separatorChar, '/')
        : path.toString();
  }

  private static UserError unreadable(Path path, IOException cause) {
    return new UserError(path + " cannot be read. Check its permissions.", cause);
  }
}
