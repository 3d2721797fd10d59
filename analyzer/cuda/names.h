// The names of the symbolic layer that this one uses throughout.
#pragma once

#include "symbolic/explainer.h"
#include "symbolic/interpreter.h"

namespace warplint::cuda {

namespace trait = symbolic::trait;
using ir::Space;
using ir::Type;
using symbolic::Answer;
using symbolic::Assignment;
using symbolic::CallSite;
using symbolic::Cause;
using symbolic::Conditions;
using symbolic::Explainer;
using symbolic::FunctionRef;
using symbolic::Interpreter;
using symbolic::Kind;
using symbolic::kNoTerm;
using symbolic::Maps;
using symbolic::Memory;
using symbolic::Object;
using symbolic::Origin;
using symbolic::Place;
using symbolic::Program;
using symbolic::Quotient;
using symbolic::State;
using symbolic::Storage;
using symbolic::Term;
using symbolic::TermId;
using symbolic::Terms;

} // namespace warplint::cuda
