package warpeval.engine.stages;

import warpeval.engine.session.Reporting;
import warpeval.engine.work.Gaps;
import warpeval.engine.work.Recorder;
import warpeval.measure.workspace.Batch;
import warpeval.measure.workspace.Workspace;
import warpeval.protocol.state.Event;

/** Stage 9: the evaluation ends with a report that validates, and with nothing else. */
record Stage9Deliver(Recorder recorder, Gaps gaps, Reporting report, Workspace workspace) {
  void run() {

    report.publish();
    if (gaps.all().isEmpty()) {
      // A command that was killed may have recorded a sweep and left its job's files.
      Batch.uncollected(workspace).forEach(Batch::collected);
    }
    recorder.record(new Event.Delivered());
    report.refresh();
  }
}
