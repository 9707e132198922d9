package warpeval.engine.stages;

import warpeval.engine.session.Reporting;
import warpeval.engine.work.Gaps;
import warpeval.engine.work.Recorder;
import warpeval.measure.lab.Batch;
import warpeval.measure.lab.Lab;
import warpeval.protocol.state.Event;

/** Stage 9: the evaluation ends with a report that validates, and with nothing else. */
record Stage9Deliver(Recorder recorder, Gaps gaps, Reporting report, Lab lab) {
  void run() {

    report.publish();
    if (gaps.all().isEmpty()) {
      // A command that was killed may have recorded a sweep and left its job's files.
      Batch.uncollected(lab).forEach(Batch::collected);
    }
    recorder.record(new Event.Delivered());
    report.refresh();
  }
}
