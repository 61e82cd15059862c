package programs.servers;

import static programs.servers.Load.check;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.SearcherManager;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.IOUtils;

/** A Lucene index on disk that threads write, commit, refresh and search while it merges. */
final class LuceneWorkload implements Workload {
  private static final String IN_EVERY_DOCUMENT = "common";
  private static final int WORDS = 1_000;

  private final AtomicLong written = new AtomicLong();
  private Directory directory;
  private IndexWriter writer;
  private SearcherManager searchers;

  @Override
  public void start(Path folder, int port, int secondPort) throws IOException {
    directory = FSDirectory.open(folder);
    writer = new IndexWriter(directory, new IndexWriterConfig());
    searchers = new SearcherManager(writer, null);
  }

  @Override
  public void addTo(Load load) {
    load.repeat("writer", 4, Duration.ofMillis(25), this::write);
    load.repeat("committer", 1, Duration.ofSeconds(3), writer::commit);
    load.repeat("refresher", 1, Duration.ofSeconds(1), searchers::maybeRefreshBlocking);
    load.repeat(
        "searcher",
        2,
        Duration.ofMillis(50),
        () -> count("word" + ThreadLocalRandom.current().nextInt(WORDS)));
  }

  private void write() throws IOException {
    String id = Long.toString(written.incrementAndGet());
    String text =
        ThreadLocalRandom.current()
            .ints(50, 0, WORDS)
            .mapToObj(number -> " word" + number)
            .collect(Collectors.joining("", IN_EVERY_DOCUMENT, ""));
    Document document = new Document();
    document.add(new StringField("id", id, Field.Store.YES));
    document.add(new TextField("text", text, Field.Store.YES));
    writer.updateDocument(new Term("id", id), document);
  }

  private int count(String word) throws IOException {
    IndexSearcher searcher = searchers.acquire();
    try {
      return searcher.count(new TermQuery(new Term("text", word)));
    } finally {
      searchers.release(searcher);
    }
  }

  @Override
  public long settle() throws IOException {
    writer.commit();
    check(hasMergedSegment(), "segments were merged");
    searchers.maybeRefreshBlocking();
    int found = count(IN_EVERY_DOCUMENT);
    check(found == written.get(), "every document is found");
    return found;
  }

  private boolean hasMergedSegment() throws IOException {
    return SegmentInfos.readLatestCommit(directory).asList().stream()
        .map(segment -> segment.info.getDiagnostics().get(IndexWriter.SOURCE))
        .anyMatch(IndexWriter.SOURCE_MERGE::equals);
  }

  @Override
  public void stop() throws IOException {
    IOUtils.close(searchers, writer, directory);
  }
}
