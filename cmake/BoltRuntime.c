// Stands in for BOLT's instrumentation runtime, which would write a profile at
// exit. The coverage bridge reads the counters in place instead.
void __bolt_instr_setup(void) {}
void __bolt_instr_start(void) {}
void __bolt_instr_fini(void) {}
void __bolt_instr_clear_counters(void) {}
