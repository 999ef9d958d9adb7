// A small dialect of integer arithmetic, as a user of passfuzz might have.

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinAttributeInterfaces.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Fx_Dialect : Dialect {
  let name = "fx";
  let cppNamespace = "::fx";
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
}

def Fx_Residue : TypeDef<Fx_Dialect, "Residue"> {
  let summary = "an integer modulo a constant";
  let mnemonic = "residue";
  let parameters = (ins "int":$modulus);
  let assemblyFormat = "`<` $modulus `>`";
}

def Fx_Overflow : I32EnumAttr<"Overflow", "what a sum does that does not fit", [
    I32EnumAttrCase<"wrap", 0>, I32EnumAttrCase<"saturate", 1>]> {
  let cppNamespace = "::fx";
  let genSpecializedAttr = 0;
}
def Fx_OverflowAttr : EnumAttr<Fx_Dialect, Fx_Overflow, "overflow">;

def Fx_Integer : AnyTypeOf<[I8, I16, I32]>;

class Fx_Op<string mnemonic, list<Trait> traits = []>
    : Op<Fx_Dialect, mnemonic, !listconcat([Pure], traits)>;

class Fx_ArithmeticOp<string mnemonic> : Fx_Op<mnemonic, [AllTypesMatch<["x", "result"]>]> {
  let results = (outs Fx_Integer:$result);
  let assemblyFormat = "$x attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Fx_ConstOp : Fx_Op<"const", [AllTypesMatch<["value", "result"]>]> {
  let arguments = (ins TypedAttrInterface:$value);
  let results = (outs Fx_Integer:$result);
  let assemblyFormat = "$value attr-dict";
}

def Fx_AddOp : Fx_Op<"add", [AllTypesMatch<["x", "y", "result"]>]> {
  let arguments = (ins Fx_Integer:$x, Fx_Integer:$y, Fx_OverflowAttr:$overflow);
  let results = (outs Fx_Integer:$result);
  let assemblyFormat = "$overflow $x `,` $y attr-dict `:` type($result)";
}

def Fx_ShiftOp : Fx_ArithmeticOp<"shift"> {
  let summary = "shifts left, or right if the amount is negative; `logical` fills with zeros";
  let arguments = (ins Fx_Integer:$x, SI32Attr:$amount, UnitAttr:$logical);
}

def Fx_ClampOp : Fx_ArithmeticOp<"clamp"> {
  let arguments = (ins Fx_Integer:$x, SI32Attr:$low, SI32Attr:$high);
}

def Fx_ReduceOp : Fx_Op<"reduce"> {
  let summary = "the residue of an integer";
  let arguments = (ins I32:$x);
  let results = (outs Fx_Residue:$result);
  let assemblyFormat = "$x attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
}

def Fx_LiftOp : Fx_Op<"lift"> {
  let summary = "the least integer of a residue that is not negative";
  let arguments = (ins Fx_Residue:$x);
  let results = (outs I32:$result);
  let assemblyFormat = "$x attr-dict `:` qualified(type($x))";
}

def Fx_RotateOp : Fx_Op<"rotate", [AllTypesMatch<["x", "result"]>]> {
  let summary = "element i of the result is element i + by of x, wrapping around";
  let arguments = (ins 1DTensorOf<[Fx_Integer]>:$x, SI32Attr:$by);
  let results = (outs 1DTensorOf<[Fx_Integer]>:$result);
  let assemblyFormat = "$x attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Fx_RepeatOp : Fx_ArithmeticOp<"repeat"> {
  let summary = "applies its body `count` times";
  let arguments = (ins Fx_Integer:$x, SI32Attr:$count);
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$x attr-dict-with-keyword `:` type($result) $body";
}

def Fx_YieldOp : Fx_Op<"yield", [Terminator, HasParent<"RepeatOp">]> {
  let arguments = (ins Fx_Integer:$x);
  let assemblyFormat = "$x attr-dict `:` type($x)";
}
