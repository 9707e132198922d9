// The driver calls that the harness makes, for two devices, with counters that tests read.
#include <string.h>

static void *const CONTEXT = (void *)0x7f0012345678; // Too wide to survive as an int.
static int initialized, retained[2];
static void *current;
int synchronized, failure, capturing; // 1: a blocking stream captures; 2: a non-blocking one.

int cuInit(unsigned flags) { initialized = 1; return flags; }
int cuDeviceGetCount(int *count) { *count = 2; return initialized ? 0 : 3; }
int cuDeviceGet(int *device, int index) { *device = index; return index < 2 ? 0 : 101; }
int cuDeviceGetUuid(char *uuid, int device) { memset(uuid, 0xa0 + device, 16); return 0; }
int cuDeviceGetUuid_v2(char *uuid, int device) { memset(uuid, 0xb0 + device, 16); return 0; }
int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) {
  *flags = 0;
  *active = retained[device] > 0;
  return 0;
}
int cuDevicePrimaryCtxRetain(void **context, int device) {
  retained[device]++;
  *context = CONTEXT;
  return 0;
}
int cuDevicePrimaryCtxRelease_v2(int device) { retained[device]--; return 0; }
int cuCtxPushCurrent_v2(void *context) { current = context; return 0; }
int cuCtxPopCurrent_v2(void **context) { *context = current; current = 0; return 0; }
int cuCtxSynchronize(void) {
  synchronized++;
  return current != CONTEXT ? 201 : capturing ? 900 : failure;
}
int cuStreamIsCapturing(void *stream, int *status) {
  *status = 0;
  return current != CONTEXT ? 201 : capturing == 1 && stream == (void *)1 ? 906 : 0;
}
int references(int device) { return retained[device] + (current != 0); }
