//! Copies and compares whole values, within a budget.

use super::{Data, List, Map, Value};
use crate::limits::BYTES_PER_STEP;
use crate::{Budget, Limit};

impl Value {
    /// A copy that shares no map with the original.
    pub fn deep_copy(&self, budget: &mut Budget) -> Result<Self, Limit> {
        self.copy_at(0, budget)
    }

    fn copy_at(&self, depth: usize, budget: &mut Budget) -> Result<Self, Limit> {
        budget.visit(depth)?;
        let data = match &self.data {
            Data::List(list) if list.items().iter().any(Self::is_collection) => {
                let items = list.items().iter().map(|item| item.copy_at(depth + 1, budget));
                Data::List(List::new(list.go_type(), items.collect::<Result<_, _>>()?))
            }
            Data::List(list) => {
                budget.spend(list.items().len())?;
                self.data.clone()
            }
            Data::Map(map) if map.entries().iter().any(|entry| entry.value.is_collection()) => {
                Data::Map(map.copy_with(|value| value.copy_at(depth + 1, budget))?)
            }
            Data::Map(map) => {
                budget.spend(map.len())?;
                Data::Map(map.shallow_copy())
            }
            scalar => scalar.clone(),
        };
        Ok(Self::new(data, self.origin))
    }

    /// Makes a change to any map in it count as one that other templates see.
    pub fn mark_shared(&self, budget: &mut Budget) -> Result<(), Limit> {
        let mut pending = vec![self.clone()];
        while let Some(value) = pending.pop() {
            match &value.data {
                Data::List(list) => {
                    budget.spend(1 + list.items().len() / 8)?;
                    pending.extend(list.items().iter().filter(|item| item.is_collection()).cloned());
                }
                Data::Map(map) if !map.is_shared() => {
                    map.mark_shared();
                    let entries = map.entries();
                    let inner = entries.iter().map(|entry| &entry.value);
                    pending.extend(inner.filter(|inner| inner.is_collection()).cloned());
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Go's `reflect.DeepEqual`, for which values of different types always differ. `look_at` is told of each map.
    pub(crate) fn equals_at(
        &self,
        other: &Self,
        depth: usize,
        budget: &mut Budget,
        look_at: &mut dyn FnMut(&Map),
    ) -> Result<bool, Limit> {
        budget.visit(depth)?;
        for map in [self, other].into_iter().filter_map(Self::as_map) {
            look_at(map);
        }
        if self.type_name() != other.type_name() {
            return Ok(false);
        }
        Ok(match (&self.data, &other.data) {
            (Data::Nil, Data::Nil) => true,
            (Data::Bool(a), Data::Bool(b)) => a == b,
            (Data::Int(a, _), Data::Int(b, _)) => a == b,
            (Data::Float(a), Data::Float(b)) => a == b,
            (Data::Complex(a, a_imaginary), Data::Complex(b, b_imaginary)) => a == b && a_imaginary == b_imaginary,
            (Data::Str(a), Data::Str(b)) | (Data::Bytes(a), Data::Bytes(b)) => {
                budget.spend(a.len().min(b.len()) / BYTES_PER_STEP)?;
                a == b
            }
            (Data::List(a), Data::List(b)) if a.is_nil() == b.is_nil() && a.items().len() == b.items().len() => {
                for (a, b) in a.items().iter().zip(b.items()) {
                    if !a.equals_at(b, depth + 1, budget, look_at)? {
                        return Ok(false);
                    }
                }
                true
            }
            (Data::Map(a), Data::Map(b)) if a.is_same(b) => true,
            (Data::Map(a), Data::Map(b)) if a.is_nil() == b.is_nil() && a.len() == b.len() => {
                for (a, b) in a.entries().iter().zip(b.entries().iter()) {
                    if a.key != b.key || !a.value.equals_at(&b.value, depth + 1, budget, look_at)? {
                        return Ok(false);
                    }
                }
                true
            }
            _ => false,
        })
    }
}
