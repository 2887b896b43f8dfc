/* Bosk, a behaviour-tree runtime for games. This header gathers the whole public API. */
#ifndef BOSK_H
#define BOSK_H

#include "bosk/account.h"
#include "bosk/base.h"
#include "bosk/blackboard.h"
#include "bosk/blueprint.h"
#include "bosk/draft.h"
#include "bosk/findings.h"
#include "bosk/forest.h"
#include "bosk/hooks.h"
#include "bosk/import.h"
#include "bosk/load.h"
#include "bosk/pacing.h"
#include "bosk/pull.h"
#include "bosk/reload.h"
#include "bosk/snapshot.h"
#include "bosk/state.h"
#include "bosk/subtrees.h"
#include "bosk/targeting.h"
#include "bosk/threads.h"
#include "bosk/trace.h"
#include "bosk/tree.h"
#include "bosk/types.h"
#include "bosk/value.h"

#endif
