<abi-corpus version='2.1' soname='libmsd.so.0'>
  <elf-function-symbols>
    <elf-symbol name='msd_check_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_check_max_error' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_check_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_conditions_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_conditions_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_conditions_get' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_conditions_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_drive_add_limit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_drive_add_log' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_drive_add_signal' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_drive_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_drive_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_drive_set_hold' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_fit_converged' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_fit_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_fit_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_fit_get' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_fit_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_fit_rms_residual' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_fit_set_column' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_fit_set_seed' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_fit_solve' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_fit_use_output' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_format_find' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_frequency_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_frequency_closed_loop' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_frequency_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_frequency_gains' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_frequency_grid' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_frequency_grid_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_frequency_margin' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_frequency_margin_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_frequency_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_log_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_log_parse' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_log_read' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_method_find' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_model_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_model_has_values' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_model_on_warning' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_model_parse' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_model_read' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_model_read_stream' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_model_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_model_set_init' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_model_set_value' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_modes_are_coupled' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_modes_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_modes_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_modes_get' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_modes_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_modes_node_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_modes_node_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plant_advance' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plant_damping' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plant_force_limit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plant_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plant_get_state' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plant_mass' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plant_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plant_reset' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plant_set_damping' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plant_set_force' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plant_set_force_limit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plant_set_mass' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plant_set_stiffness' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plant_stiffness' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plot_bode' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plot_fit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plot_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plot_modes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plot_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plot_nyquist' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plot_poles' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plot_response' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plot_script' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_plot_table' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_poles_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_poles_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_poles_get' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_poles_get_zero' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_poles_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_poles_new_transfer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_poles_on_side' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_poles_reason' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_poles_verdict' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_poles_zero_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_range_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_range_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_range_get' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_range_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_check' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_conditions' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_fit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_frequency' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_modes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_nested' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_poles' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_range' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_response' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_routh' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_samples' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_second_order' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_transfer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_unforced' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_working' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_report_write' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_response_at' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_response_formula' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_response_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_response_impulse' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_response_impulse_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_response_metrics' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_response_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_response_new_step' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_response_sample' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_response_span' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_response_table' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_response_term' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_response_term_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_simulation_add_energy' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_simulation_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_simulation_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_simulation_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_simulation_set_end' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_simulation_set_method' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_simulation_set_step' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_simulation_show_input' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_simulation_show_output' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_stepper_advance' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_stepper_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_stepper_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_stepper_output' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_stepper_reset' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_stepper_set_input' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_stepper_time' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_string_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_sweep_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_sweep_measure' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_sweep_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_sweep_run' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_sweep_set_band' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_sweep_set_input' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_sweep_set_jobs' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_sweep_set_output' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_sweep_set_shard' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_sweep_set_start' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_sweep_trace_poles' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_sweep_vary' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_system_equilibrium' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_system_find_input' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_system_find_output' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_system_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_system_input_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_system_input_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_system_is_exact' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_system_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_system_new_symbolic' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_system_output_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_system_output_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_table_column_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_table_column_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_table_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_table_next' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_table_on_row' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_table_row_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_table_write' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_transfer_coefficient' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_transfer_coefficient_value' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_transfer_degree' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_transfer_formula' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_transfer_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_transfer_new' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_transfer_new_initial' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_transfer_new_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_verdict_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='msd_version' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='lib/analysis/conditions.c' language='LANG_C11'>
    <class-decl name='msd_condition' size-in-bits='128' is-struct='yes' naming-typedef-id='type-id-1' visibility='default' id='type-id-2'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='expression' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='nonzero' type-id='type-id-4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='msd_condition' type-id='type-id-2' id='type-id-1'/>
    <qualified-type-def type-id='type-id-1' const='yes' id='type-id-5'/>
    <pointer-type-def type-id='type-id-5' size-in-bits='64' id='type-id-6'/>
    <function-decl name='msd_conditions_new' mangled-name='msd_conditions_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_conditions_new'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_conditions_free' mangled-name='msd_conditions_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_conditions_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_conditions_count' mangled-name='msd_conditions_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_conditions_count'>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_conditions_get' mangled-name='msd_conditions_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_conditions_get'>
      <parameter type-id='type-id-10' name='index'/>
      <return type-id='type-id-6'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/analysis/formula.c' language='LANG_C11'>
    <function-decl name='msd_response_formula' mangled-name='msd_response_formula' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_response_formula'>
      <return type-id='type-id-11'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/analysis/frequency.c' language='LANG_C11'>
    <enum-decl name='msd_margin_kind' naming-typedef-id='type-id-12' id='type-id-13'>
      <underlying-type type-id='type-id-14'/>
      <enumerator name='MSD_GAIN_MARGIN' value='0'/>
      <enumerator name='MSD_PHASE_MARGIN' value='1'/>
    </enum-decl>
    <enum-decl name='msd_verdict' naming-typedef-id='type-id-15' id='type-id-16'>
      <underlying-type type-id='type-id-14'/>
      <enumerator name='MSD_STABLE' value='0'/>
      <enumerator name='MSD_MARGINAL' value='1'/>
      <enumerator name='MSD_UNSTABLE' value='2'/>
    </enum-decl>
    <class-decl name='msd_gains' size-in-bits='256' is-struct='yes' naming-typedef-id='type-id-17' visibility='default' id='type-id-18'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='dc_gain' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='peak_gain' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='peak_omega' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bandwidth' type-id='type-id-19' visibility='default'/>
      </data-member>
    </class-decl>
    <class-decl name='msd_margin' size-in-bits='128' is-struct='yes' naming-typedef-id='type-id-20' visibility='default' id='type-id-21'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='omega' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='margin' type-id='type-id-19' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='msd_gains' type-id='type-id-18' id='type-id-17'/>
    <typedef-decl name='msd_margin' type-id='type-id-21' id='type-id-20'/>
    <typedef-decl name='msd_margin_kind' type-id='type-id-13' id='type-id-12'/>
    <typedef-decl name='msd_verdict' type-id='type-id-16' id='type-id-15'/>
    <qualified-type-def type-id='type-id-17' const='yes' id='type-id-22'/>
    <pointer-type-def type-id='type-id-22' size-in-bits='64' id='type-id-23'/>
    <qualified-type-def type-id='type-id-20' const='yes' id='type-id-24'/>
    <pointer-type-def type-id='type-id-24' size-in-bits='64' id='type-id-25'/>
    <pointer-type-def type-id='type-id-19' size-in-bits='64' id='type-id-26'/>
    <function-decl name='msd_frequency_at' mangled-name='msd_frequency_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_frequency_at'>
      <parameter type-id='type-id-19' name='omega'/>
      <parameter type-id='type-id-26' name='re'/>
      <parameter type-id='type-id-26' name='im'/>
      <parameter type-id='type-id-26' name='gain'/>
      <parameter type-id='type-id-26' name='phase'/>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_frequency_new' mangled-name='msd_frequency_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_frequency_new'>
      <parameter type-id='type-id-4' name='margins'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_frequency_free' mangled-name='msd_frequency_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_frequency_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_frequency_gains' mangled-name='msd_frequency_gains' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_frequency_gains'>
      <return type-id='type-id-23'/>
    </function-decl>
    <function-decl name='msd_frequency_grid_count' mangled-name='msd_frequency_grid_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_frequency_grid_count'>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_frequency_grid' mangled-name='msd_frequency_grid' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_frequency_grid'>
      <return type-id='type-id-27'/>
    </function-decl>
    <function-decl name='msd_frequency_margin_count' mangled-name='msd_frequency_margin_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_frequency_margin_count'>
      <parameter type-id='type-id-12' name='kind'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_frequency_margin' mangled-name='msd_frequency_margin' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_frequency_margin'>
      <parameter type-id='type-id-12' name='kind'/>
      <parameter type-id='type-id-10' name='index'/>
      <return type-id='type-id-25'/>
    </function-decl>
    <function-decl name='msd_frequency_closed_loop' mangled-name='msd_frequency_closed_loop' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_frequency_closed_loop'>
      <return type-id='type-id-15'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/analysis/metrics.c' language='LANG_C11'>
    <class-decl name='msd_metrics' size-in-bits='512' is-struct='yes' naming-typedef-id='type-id-28' visibility='default' id='type-id-29'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='initial' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='final' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='peak' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='peak_time' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='rise_time' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='settling_time' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='overshoot' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='undershoot' type-id='type-id-19' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='msd_metrics' type-id='type-id-29' id='type-id-28'/>
    <qualified-type-def type-id='type-id-28' const='yes' id='type-id-30'/>
    <pointer-type-def type-id='type-id-30' size-in-bits='64' id='type-id-31'/>
    <pointer-type-def type-id='type-id-31' size-in-bits='64' id='type-id-32'/>
    <function-decl name='msd_response_metrics' mangled-name='msd_response_metrics' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_response_metrics'>
      <parameter type-id='type-id-32' name='metrics'/>
      <parameter type-id='type-id-19' name='band'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/analysis/modes.c' language='LANG_C11'>
    <class-decl name='msd_mode' size-in-bits='320' is-struct='yes' naming-typedef-id='type-id-33' visibility='default' id='type-id-34'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='omega' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='period' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='zeta' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='effective_mass' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='shape' type-id='type-id-27' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='msd_mode' type-id='type-id-34' id='type-id-33'/>
    <qualified-type-def type-id='type-id-33' const='yes' id='type-id-35'/>
    <pointer-type-def type-id='type-id-35' size-in-bits='64' id='type-id-36'/>
    <function-decl name='msd_modes_new' mangled-name='msd_modes_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_modes_new'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_modes_free' mangled-name='msd_modes_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_modes_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_modes_count' mangled-name='msd_modes_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_modes_count'>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_modes_get' mangled-name='msd_modes_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_modes_get'>
      <parameter type-id='type-id-10' name='index'/>
      <return type-id='type-id-36'/>
    </function-decl>
    <function-decl name='msd_modes_node_count' mangled-name='msd_modes_node_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_modes_node_count'>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_modes_node_name' mangled-name='msd_modes_node_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_modes_node_name'>
      <parameter type-id='type-id-10' name='node'/>
      <return type-id='type-id-3'/>
    </function-decl>
    <function-decl name='msd_modes_are_coupled' mangled-name='msd_modes_are_coupled' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_modes_are_coupled'>
      <return type-id='type-id-4'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/analysis/poles.c' language='LANG_C11'>
    <enum-decl name='msd_side' naming-typedef-id='type-id-37' id='type-id-38'>
      <underlying-type type-id='type-id-14'/>
      <enumerator name='MSD_LEFT' value='-1'/>
      <enumerator name='MSD_AXIS' value='0'/>
      <enumerator name='MSD_RIGHT' value='1'/>
    </enum-decl>
    <class-decl name='msd_root' size-in-bits='384' is-struct='yes' naming-typedef-id='type-id-39' visibility='default' id='type-id-40'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='re' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='im' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='radius' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='omega' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='zeta' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='multiplicity' type-id='type-id-10' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='msd_root' type-id='type-id-40' id='type-id-39'/>
    <typedef-decl name='msd_side' type-id='type-id-38' id='type-id-37'/>
    <qualified-type-def type-id='type-id-39' const='yes' id='type-id-41'/>
    <pointer-type-def type-id='type-id-41' size-in-bits='64' id='type-id-42'/>
    <function-decl name='msd_poles_new' mangled-name='msd_poles_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_poles_new'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_poles_new_transfer' mangled-name='msd_poles_new_transfer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_poles_new_transfer'>
      <parameter type-id='type-id-4' name='with_zeros'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_poles_free' mangled-name='msd_poles_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_poles_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_poles_verdict' mangled-name='msd_poles_verdict' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_poles_verdict'>
      <return type-id='type-id-15'/>
    </function-decl>
    <function-decl name='msd_poles_reason' mangled-name='msd_poles_reason' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_poles_reason'>
      <return type-id='type-id-3'/>
    </function-decl>
    <function-decl name='msd_poles_on_side' mangled-name='msd_poles_on_side' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_poles_on_side'>
      <parameter type-id='type-id-37' name='side'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_poles_count' mangled-name='msd_poles_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_poles_count'>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_poles_get' mangled-name='msd_poles_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_poles_get'>
      <parameter type-id='type-id-10' name='index'/>
      <return type-id='type-id-42'/>
    </function-decl>
    <function-decl name='msd_poles_zero_count' mangled-name='msd_poles_zero_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_poles_zero_count'>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_poles_get_zero' mangled-name='msd_poles_get_zero' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_poles_get_zero'>
      <parameter type-id='type-id-10' name='index'/>
      <return type-id='type-id-42'/>
    </function-decl>
    <function-decl name='msd_verdict_name' mangled-name='msd_verdict_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_verdict_name'>
      <parameter type-id='type-id-15' name='verdict'/>
      <return type-id='type-id-3'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/analysis/range.c' language='LANG_C11'>
    <class-decl name='msd_interval' size-in-bits='128' is-struct='yes' naming-typedef-id='type-id-43' visibility='default' id='type-id-44'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='low' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='high' type-id='type-id-19' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='msd_interval' type-id='type-id-44' id='type-id-43'/>
    <qualified-type-def type-id='type-id-43' const='yes' id='type-id-45'/>
    <pointer-type-def type-id='type-id-45' size-in-bits='64' id='type-id-46'/>
    <function-decl name='msd_range_new' mangled-name='msd_range_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_range_new'>
      <parameter type-id='type-id-3' name='parameter'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_range_free' mangled-name='msd_range_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_range_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_range_count' mangled-name='msd_range_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_range_count'>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_range_get' mangled-name='msd_range_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_range_get'>
      <parameter type-id='type-id-10' name='index'/>
      <return type-id='type-id-46'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/analysis/response.c' language='LANG_C11'>
    <enum-decl name='msd_start' naming-typedef-id='type-id-47' id='type-id-48'>
      <underlying-type type-id='type-id-14'/>
      <enumerator name='MSD_FROM_INIT' value='0'/>
      <enumerator name='MSD_FROM_EQUILIBRIUM' value='1'/>
    </enum-decl>
    <class-decl name='msd_term' size-in-bits='320' is-struct='yes' naming-typedef-id='type-id-49' visibility='default' id='type-id-50'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='pole_re' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='pole_im' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='residue_re' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='residue_im' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='power' type-id='type-id-10' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='msd_start' type-id='type-id-48' id='type-id-47'/>
    <typedef-decl name='msd_term' type-id='type-id-50' id='type-id-49'/>
    <qualified-type-def type-id='type-id-49' const='yes' id='type-id-51'/>
    <pointer-type-def type-id='type-id-51' size-in-bits='64' id='type-id-52'/>
    <function-decl name='msd_response_new' mangled-name='msd_response_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_response_new'>
      <parameter type-id='type-id-10' name='output'/>
      <parameter type-id='type-id-47' name='start'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_response_new_step' mangled-name='msd_response_new_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_response_new_step'>
      <parameter type-id='type-id-10' name='input'/>
      <parameter type-id='type-id-10' name='output'/>
      <parameter type-id='type-id-47' name='start'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_response_free' mangled-name='msd_response_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_response_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_response_term_count' mangled-name='msd_response_term_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_response_term_count'>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_response_term' mangled-name='msd_response_term' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_response_term'>
      <parameter type-id='type-id-10' name='index'/>
      <return type-id='type-id-52'/>
    </function-decl>
    <function-decl name='msd_response_impulse_count' mangled-name='msd_response_impulse_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_response_impulse_count'>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_response_impulse' mangled-name='msd_response_impulse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_response_impulse'>
      <parameter type-id='type-id-10' name='order'/>
      <return type-id='type-id-19'/>
    </function-decl>
    <function-decl name='msd_response_span' mangled-name='msd_response_span' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_response_span'>
      <return type-id='type-id-19'/>
    </function-decl>
    <function-decl name='msd_response_at' mangled-name='msd_response_at' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_response_at'>
      <parameter type-id='type-id-19' name='t'/>
      <return type-id='type-id-19'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/analysis/sample.c' language='LANG_C11'>
    <function-decl name='msd_response_sample' mangled-name='msd_response_sample' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_response_sample'>
      <parameter type-id='type-id-26' name='values'/>
      <parameter type-id='type-id-19' name='until'/>
      <parameter type-id='type-id-10' name='total'/>
      <parameter type-id='type-id-10' name='first'/>
      <parameter type-id='type-id-10' name='count'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/analysis/samples_table.c' language='LANG_C11'>
    <function-decl name='msd_response_table' mangled-name='msd_response_table' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_response_table'>
      <parameter type-id='type-id-10' name='response_count'/>
      <parameter type-id='type-id-27' name='times'/>
      <parameter type-id='type-id-10' name='count'/>
      <parameter type-id='type-id-19' name='until'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/analysis/transfer.c' language='LANG_C11'>
    <enum-decl name='msd_part' naming-typedef-id='type-id-53' id='type-id-54'>
      <underlying-type type-id='type-id-14'/>
      <enumerator name='MSD_NUMERATOR' value='0'/>
      <enumerator name='MSD_DENOMINATOR' value='1'/>
    </enum-decl>
    <typedef-decl name='msd_part' type-id='type-id-54' id='type-id-53'/>
    <pointer-type-def type-id='type-id-11' size-in-bits='64' id='type-id-55'/>
    <function-decl name='msd_transfer_new' mangled-name='msd_transfer_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_transfer_new'>
      <parameter type-id='type-id-10' name='input'/>
      <parameter type-id='type-id-10' name='output'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_transfer_new_load' mangled-name='msd_transfer_new_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_transfer_new_load'>
      <parameter type-id='type-id-10' name='output'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_transfer_new_initial' mangled-name='msd_transfer_new_initial' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_transfer_new_initial'>
      <parameter type-id='type-id-10' name='output'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_transfer_free' mangled-name='msd_transfer_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_transfer_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_transfer_degree' mangled-name='msd_transfer_degree' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_transfer_degree'>
      <parameter type-id='type-id-53' name='part'/>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_transfer_coefficient' mangled-name='msd_transfer_coefficient' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_transfer_coefficient'>
      <parameter type-id='type-id-53' name='part'/>
      <parameter type-id='type-id-10' name='power'/>
      <return type-id='type-id-11'/>
    </function-decl>
    <function-decl name='msd_transfer_coefficient_value' mangled-name='msd_transfer_coefficient_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_transfer_coefficient_value'>
      <parameter type-id='type-id-53' name='part'/>
      <parameter type-id='type-id-10' name='power'/>
      <return type-id='type-id-19'/>
    </function-decl>
    <function-decl name='msd_transfer_formula' mangled-name='msd_transfer_formula' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_transfer_formula'>
      <return type-id='type-id-11'/>
    </function-decl>
    <function-decl name='msd_system_equilibrium' mangled-name='msd_system_equilibrium' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_system_equilibrium'>
      <parameter type-id='type-id-55' name='formula'/>
      <parameter type-id='type-id-10' name='output'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/base/memory.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='type-id-56'/>
    <pointer-type-def type-id='type-id-56' size-in-bits='64' id='type-id-11'/>
    <type-decl name='void' id='type-id-9'/>
    <function-decl name='msd_string_free' mangled-name='msd_string_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_string_free'>
      <parameter type-id='type-id-11' name='string'/>
      <return type-id='type-id-9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/base/table.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='type-id-56' size-in-bits='8192' id='type-id-57'>
      <subrange length='1024' type-id='type-id-58' id='type-id-59'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='type-id-56' size-in-bits='2560' id='type-id-60'>
      <subrange length='320' type-id='type-id-58' id='type-id-61'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='type-id-56' size-in-bits='4096' id='type-id-62'>
      <subrange length='512' type-id='type-id-58' id='type-id-63'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='type-id-56' size-in-bits='512' id='type-id-64'>
      <subrange length='64' type-id='type-id-58' id='type-id-65'/>
    </array-type-def>
    <type-decl name='double' size-in-bits='64' id='type-id-19'/>
    <enum-decl name='msd_status' naming-typedef-id='type-id-8' id='type-id-66'>
      <underlying-type type-id='type-id-14'/>
      <enumerator name='MSD_OK' value='0'/>
      <enumerator name='MSD_INVALID' value='1'/>
      <enumerator name='MSD_LIMIT' value='2'/>
      <enumerator name='MSD_IO' value='3'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='type-id-67'/>
    <class-decl name='msd_error' size-in-bits='15488' is-struct='yes' naming-typedef-id='type-id-68' visibility='default' id='type-id-69'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='status' type-id='type-id-8' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='line' type-id='type-id-67' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='column' type-id='type-id-67' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='96'>
        <var-decl name='caret' type-id='type-id-67' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='file' type-id='type-id-62' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='4224'>
        <var-decl name='message' type-id='type-id-57' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='12416'>
        <var-decl name='excerpt' type-id='type-id-60' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='14976'>
        <var-decl name='reserved' type-id='type-id-64' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='msd_error' type-id='type-id-69' id='type-id-68'/>
    <typedef-decl name='msd_row_handler' type-id='type-id-70' id='type-id-71'/>
    <typedef-decl name='msd_status' type-id='type-id-66' id='type-id-8'/>
    <typedef-decl name='size_t' type-id='type-id-58' id='type-id-10'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='type-id-14'/>
    <type-decl name='unsigned long int' size-in-bits='64' id='type-id-58'/>
    <qualified-type-def type-id='type-id-56' const='yes' id='type-id-72'/>
    <pointer-type-def type-id='type-id-72' size-in-bits='64' id='type-id-3'/>
    <qualified-type-def type-id='type-id-19' const='yes' id='type-id-73'/>
    <pointer-type-def type-id='type-id-73' size-in-bits='64' id='type-id-27'/>
    <pointer-type-def type-id='type-id-27' size-in-bits='64' id='type-id-74'/>
    <pointer-type-def type-id='type-id-68' size-in-bits='64' id='type-id-7'/>
    <pointer-type-def type-id='type-id-71' size-in-bits='64' id='type-id-75'/>
    <pointer-type-def type-id='type-id-9' size-in-bits='64' id='type-id-76'/>
    <function-decl name='msd_table_free' mangled-name='msd_table_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_table_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_table_column_count' mangled-name='msd_table_column_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_table_column_count'>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_table_column_name' mangled-name='msd_table_column_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_table_column_name'>
      <parameter type-id='type-id-10' name='column'/>
      <return type-id='type-id-3'/>
    </function-decl>
    <function-decl name='msd_table_row_count' mangled-name='msd_table_row_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_table_row_count'>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_table_next' mangled-name='msd_table_next' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_table_next'>
      <parameter type-id='type-id-74' name='row'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_table_on_row' mangled-name='msd_table_on_row' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_table_on_row'>
      <parameter type-id='type-id-75' name='handler'/>
      <parameter type-id='type-id-76' name='data'/>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-70'>
      <parameter type-id='type-id-27'/>
      <parameter type-id='type-id-10'/>
      <parameter type-id='type-id-76'/>
      <return type-id='type-id-9'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='lib/base/version.c' language='LANG_C11'>
    <function-decl name='msd_version' mangled-name='msd_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_version'>
      <return type-id='type-id-3'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/plot.c' language='LANG_C11'>
    <enum-decl name='msd_terminal' naming-typedef-id='type-id-77' id='type-id-78'>
      <underlying-type type-id='type-id-14'/>
      <enumerator name='MSD_ANY_TERMINAL' value='0'/>
      <enumerator name='MSD_PNG' value='1'/>
      <enumerator name='MSD_SVG' value='2'/>
      <enumerator name='MSD_PDF' value='3'/>
      <enumerator name='MSD_CHARACTERS' value='4'/>
    </enum-decl>
    <typedef-decl name='msd_terminal' type-id='type-id-78' id='type-id-77'/>
    <function-decl name='msd_plot_new' mangled-name='msd_plot_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plot_new'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_plot_free' mangled-name='msd_plot_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plot_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_plot_script' mangled-name='msd_plot_script' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plot_script'>
      <parameter type-id='type-id-55' name='script'/>
      <parameter type-id='type-id-77' name='terminal'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/plot_frequency.c' language='LANG_C11'>
    <function-decl name='msd_plot_bode' mangled-name='msd_plot_bode' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plot_bode'>
      <parameter type-id='type-id-19' name='from'/>
      <parameter type-id='type-id-19' name='to'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_plot_nyquist' mangled-name='msd_plot_nyquist' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plot_nyquist'>
      <parameter type-id='type-id-19' name='from'/>
      <parameter type-id='type-id-19' name='to'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/plot_structure.c' language='LANG_C11'>
    <function-decl name='msd_plot_poles' mangled-name='msd_plot_poles' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plot_poles'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_plot_modes' mangled-name='msd_plot_modes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plot_modes'>
      <return type-id='type-id-9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/plot_table.c' language='LANG_C11'>
    <function-decl name='msd_plot_table' mangled-name='msd_plot_table' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plot_table'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/plot_time.c' language='LANG_C11'>
    <function-decl name='msd_plot_response' mangled-name='msd_plot_response' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plot_response'>
      <parameter type-id='type-id-19' name='until'/>
      <parameter type-id='type-id-19' name='band'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_plot_fit' mangled-name='msd_plot_fit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plot_fit'>
      <return type-id='type-id-9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/report.c' language='LANG_C11'>
    <enum-decl name='msd_format' naming-typedef-id='type-id-79' id='type-id-80'>
      <underlying-type type-id='type-id-14'/>
      <enumerator name='MSD_TEXT' value='0'/>
      <enumerator name='MSD_JSON' value='1'/>
      <enumerator name='MSD_CSV' value='2'/>
      <enumerator name='MSD_LATEX' value='3'/>
      <enumerator name='MSD_OCTAVE' value='4'/>
      <enumerator name='MSD_PYTHON' value='5'/>
    </enum-decl>
    <typedef-decl name='msd_format' type-id='type-id-80' id='type-id-79'/>
    <pointer-type-def type-id='type-id-79' size-in-bits='64' id='type-id-81'/>
    <function-decl name='msd_format_find' mangled-name='msd_format_find' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_format_find'>
      <parameter type-id='type-id-81' name='format'/>
      <parameter type-id='type-id-3' name='name'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_report_new' mangled-name='msd_report_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_new'>
      <parameter type-id='type-id-79' name='format'/>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_report_free' mangled-name='msd_report_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_report_write' mangled-name='msd_report_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_write'>
      <parameter type-id='type-id-82' name='stream'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/report_fit.c' language='LANG_C11'>
    <function-decl name='msd_report_fit' mangled-name='msd_report_fit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_fit'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/report_frequency.c' language='LANG_C11'>
    <function-decl name='msd_report_frequency' mangled-name='msd_report_frequency' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_frequency'>
      <parameter type-id='type-id-27' name='omega'/>
      <parameter type-id='type-id-10' name='count'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/report_modes.c' language='LANG_C11'>
    <function-decl name='msd_report_modes' mangled-name='msd_report_modes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_modes'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/report_nested.c' language='LANG_C11'>
    <function-decl name='msd_report_nested' mangled-name='msd_report_nested' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_nested'>
      <parameter type-id='type-id-10' name='input'/>
      <parameter type-id='type-id-10' name='output'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/report_poles.c' language='LANG_C11'>
    <function-decl name='msd_report_poles' mangled-name='msd_report_poles' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_poles'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/report_response.c' language='LANG_C11'>
    <function-decl name='msd_report_response' mangled-name='msd_report_response' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_response'>
      <parameter type-id='type-id-19' name='band'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_report_samples' mangled-name='msd_report_samples' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_samples'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_report_check' mangled-name='msd_report_check' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_check'>
      <parameter type-id='type-id-19' name='tolerance'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/report_stability.c' language='LANG_C11'>
    <function-decl name='msd_report_routh' mangled-name='msd_report_routh' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_routh'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_report_conditions' mangled-name='msd_report_conditions' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_conditions'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_report_range' mangled-name='msd_report_range' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_range'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/report_transfer.c' language='LANG_C11'>
    <function-decl name='msd_report_transfer' mangled-name='msd_report_transfer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_transfer'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_report_unforced' mangled-name='msd_report_unforced' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_unforced'>
      <parameter type-id='type-id-10' name='output'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_report_second_order' mangled-name='msd_report_second_order' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_second_order'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/report_working.c' language='LANG_C11'>
    <function-decl name='msd_report_working' mangled-name='msd_report_working' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_report_working'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/format/table_write.c' language='LANG_C11'>
    <function-decl name='msd_table_write' mangled-name='msd_table_write' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_table_write'>
      <parameter type-id='type-id-82' name='stream'/>
      <parameter type-id='type-id-79' name='format'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/model/assign.c' language='LANG_C11'>
    <function-decl name='msd_model_set' mangled-name='msd_model_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_model_set'>
      <parameter type-id='type-id-3' name='assignments'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_model_set_init' mangled-name='msd_model_set_init' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_model_set_init'>
      <parameter type-id='type-id-3' name='assignments'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_model_set_value' mangled-name='msd_model_set_value' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_model_set_value'>
      <parameter type-id='type-id-3' name='parameter'/>
      <parameter type-id='type-id-19' name='value'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/model/binding.c' language='LANG_C11'>
    <type-decl name='bool' size-in-bits='8' id='type-id-4'/>
    <function-decl name='msd_model_has_values' mangled-name='msd_model_has_values' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_model_has_values'>
      <return type-id='type-id-4'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/model/model.c' language='LANG_C11'>
    <array-type-def dimensions='1' type-id='type-id-56' size-in-bits='8' id='type-id-83'>
      <subrange length='1' type-id='type-id-58' id='type-id-84'/>
    </array-type-def>
    <array-type-def dimensions='1' type-id='type-id-56' size-in-bits='160' id='type-id-85'>
      <subrange length='20' type-id='type-id-58' id='type-id-86'/>
    </array-type-def>
    <type-decl name='long int' size-in-bits='64' id='type-id-87'/>
    <type-decl name='signed char' size-in-bits='8' id='type-id-88'/>
    <class-decl name='_IO_FILE' size-in-bits='1728' is-struct='yes' visibility='default' id='type-id-89'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='_flags' type-id='type-id-67' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='_IO_read_ptr' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='_IO_read_end' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='_IO_read_base' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='_IO_write_base' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='_IO_write_ptr' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='_IO_write_end' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='_IO_buf_base' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='_IO_buf_end' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='_IO_save_base' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='_IO_backup_base' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='_IO_save_end' type-id='type-id-11' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='_markers' type-id='type-id-90' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='_chain' type-id='type-id-91' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='_fileno' type-id='type-id-67' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='928'>
        <var-decl name='_flags2' type-id='type-id-67' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='_old_offset' type-id='type-id-92' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='_cur_column' type-id='type-id-93' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1040'>
        <var-decl name='_vtable_offset' type-id='type-id-88' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1048'>
        <var-decl name='_shortbuf' type-id='type-id-83' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='_lock' type-id='type-id-94' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='_offset' type-id='type-id-95' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='_codecvt' type-id='type-id-96' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='_wide_data' type-id='type-id-97' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='_freeres_list' type-id='type-id-91' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1408'>
        <var-decl name='_freeres_buf' type-id='type-id-76' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1472'>
        <var-decl name='__pad5' type-id='type-id-10' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1536'>
        <var-decl name='_mode' type-id='type-id-67' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='1568'>
        <var-decl name='_unused2' type-id='type-id-85' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='FILE' type-id='type-id-89' id='type-id-98'/>
    <typedef-decl name='_IO_lock_t' type-id='type-id-9' id='type-id-99'/>
    <typedef-decl name='__off64_t' type-id='type-id-87' id='type-id-95'/>
    <typedef-decl name='__off_t' type-id='type-id-87' id='type-id-92'/>
    <typedef-decl name='msd_warning_handler' type-id='type-id-100' id='type-id-101'/>
    <type-decl name='unsigned short int' size-in-bits='16' id='type-id-93'/>
    <pointer-type-def type-id='type-id-98' size-in-bits='64' id='type-id-82'/>
    <pointer-type-def type-id='type-id-89' size-in-bits='64' id='type-id-91'/>
    <pointer-type-def type-id='type-id-102' size-in-bits='64' id='type-id-96'/>
    <pointer-type-def type-id='type-id-99' size-in-bits='64' id='type-id-94'/>
    <pointer-type-def type-id='type-id-103' size-in-bits='64' id='type-id-90'/>
    <pointer-type-def type-id='type-id-104' size-in-bits='64' id='type-id-97'/>
    <qualified-type-def type-id='type-id-68' const='yes' id='type-id-105'/>
    <pointer-type-def type-id='type-id-105' size-in-bits='64' id='type-id-106'/>
    <pointer-type-def type-id='type-id-101' size-in-bits='64' id='type-id-107'/>
    <class-decl name='_IO_codecvt' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-102'/>
    <class-decl name='_IO_marker' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-103'/>
    <class-decl name='_IO_wide_data' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-104'/>
    <function-decl name='msd_model_parse' mangled-name='msd_model_parse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_model_parse'>
      <parameter type-id='type-id-3' name='contents'/>
      <parameter type-id='type-id-3' name='name'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_model_read_stream' mangled-name='msd_model_read_stream' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_model_read_stream'>
      <parameter type-id='type-id-82' name='stream'/>
      <parameter type-id='type-id-3' name='name'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_model_read' mangled-name='msd_model_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_model_read'>
      <parameter type-id='type-id-3' name='path'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_model_free' mangled-name='msd_model_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_model_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_model_on_warning' mangled-name='msd_model_on_warning' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_model_on_warning'>
      <parameter type-id='type-id-107' name='handler'/>
      <parameter type-id='type-id-76' name='data'/>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-type size-in-bits='64' id='type-id-100'>
      <parameter type-id='type-id-106'/>
      <parameter type-id='type-id-76'/>
      <return type-id='type-id-9'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='lib/signal/drive.c' language='LANG_C11'>
    <function-decl name='msd_drive_new' mangled-name='msd_drive_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_drive_new'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_drive_free' mangled-name='msd_drive_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_drive_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_drive_add_signal' mangled-name='msd_drive_add_signal' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_drive_add_signal'>
      <parameter type-id='type-id-3' name='input'/>
      <parameter type-id='type-id-3' name='signal'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_drive_add_log' mangled-name='msd_drive_add_log' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_drive_add_log'>
      <parameter type-id='type-id-3' name='input'/>
      <parameter type-id='type-id-3' name='column'/>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_drive_add_limit' mangled-name='msd_drive_add_limit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_drive_add_limit'>
      <parameter type-id='type-id-3' name='input'/>
      <parameter type-id='type-id-19' name='limit'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_drive_set_hold' mangled-name='msd_drive_set_hold' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_drive_set_hold'>
      <parameter type-id='type-id-4' name='hold'/>
      <return type-id='type-id-9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/signal/log.c' language='LANG_C11'>
    <function-decl name='msd_log_parse' mangled-name='msd_log_parse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_log_parse'>
      <parameter type-id='type-id-3' name='contents'/>
      <parameter type-id='type-id-3' name='name'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_log_read' mangled-name='msd_log_read' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_log_read'>
      <parameter type-id='type-id-3' name='path'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_log_free' mangled-name='msd_log_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_log_free'>
      <return type-id='type-id-9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/sim/methods.c' language='LANG_C11'>
    <enum-decl name='msd_method' naming-typedef-id='type-id-108' id='type-id-109'>
      <underlying-type type-id='type-id-14'/>
      <enumerator name='MSD_EXACT' value='0'/>
      <enumerator name='MSD_EULER' value='1'/>
      <enumerator name='MSD_RK4' value='2'/>
      <enumerator name='MSD_TRAPEZOID' value='3'/>
    </enum-decl>
    <typedef-decl name='msd_method' type-id='type-id-109' id='type-id-108'/>
    <pointer-type-def type-id='type-id-108' size-in-bits='64' id='type-id-110'/>
    <function-decl name='msd_method_find' mangled-name='msd_method_find' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_method_find'>
      <parameter type-id='type-id-110' name='method'/>
      <parameter type-id='type-id-3' name='name'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/sim/plant.c' language='LANG_C11'>
    <class-decl name='msd_plant_state' size-in-bits='384' is-struct='yes' naming-typedef-id='type-id-111' visibility='default' id='type-id-112'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='time' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='position' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='velocity' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='force' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='net_force' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='clamped' type-id='type-id-4' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='msd_plant_state' type-id='type-id-112' id='type-id-111'/>
    <qualified-type-def type-id='type-id-111' const='yes' id='type-id-113'/>
    <pointer-type-def type-id='type-id-113' size-in-bits='64' id='type-id-114'/>
    <function-decl name='msd_plant_new' mangled-name='msd_plant_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plant_new'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_plant_free' mangled-name='msd_plant_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plant_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_plant_set_stiffness' mangled-name='msd_plant_set_stiffness' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plant_set_stiffness'>
      <parameter type-id='type-id-19' name='k'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_plant_set_damping' mangled-name='msd_plant_set_damping' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plant_set_damping'>
      <parameter type-id='type-id-19' name='c'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_plant_set_mass' mangled-name='msd_plant_set_mass' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plant_set_mass'>
      <parameter type-id='type-id-19' name='m'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_plant_set_force_limit' mangled-name='msd_plant_set_force_limit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plant_set_force_limit'>
      <parameter type-id='type-id-19' name='limit'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_plant_stiffness' mangled-name='msd_plant_stiffness' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plant_stiffness'>
      <return type-id='type-id-19'/>
    </function-decl>
    <function-decl name='msd_plant_damping' mangled-name='msd_plant_damping' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plant_damping'>
      <return type-id='type-id-19'/>
    </function-decl>
    <function-decl name='msd_plant_mass' mangled-name='msd_plant_mass' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plant_mass'>
      <return type-id='type-id-19'/>
    </function-decl>
    <function-decl name='msd_plant_force_limit' mangled-name='msd_plant_force_limit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plant_force_limit'>
      <return type-id='type-id-19'/>
    </function-decl>
    <function-decl name='msd_plant_set_force' mangled-name='msd_plant_set_force' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plant_set_force'>
      <parameter type-id='type-id-19' name='force'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_plant_advance' mangled-name='msd_plant_advance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plant_advance'>
      <parameter type-id='type-id-19' name='dt'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_plant_reset' mangled-name='msd_plant_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plant_reset'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_plant_get_state' mangled-name='msd_plant_get_state' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_plant_get_state'>
      <return type-id='type-id-114'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/sim/simulation.c' language='LANG_C11'>
    <function-decl name='msd_simulation_new' mangled-name='msd_simulation_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_simulation_new'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_simulation_free' mangled-name='msd_simulation_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_simulation_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_simulation_set_method' mangled-name='msd_simulation_set_method' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_simulation_set_method'>
      <parameter type-id='type-id-108' name='method'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_simulation_set_step' mangled-name='msd_simulation_set_step' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_simulation_set_step'>
      <parameter type-id='type-id-19' name='dt'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_simulation_set_end' mangled-name='msd_simulation_set_end' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_simulation_set_end'>
      <parameter type-id='type-id-19' name='until'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_simulation_add_energy' mangled-name='msd_simulation_add_energy' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_simulation_add_energy'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_simulation_show_output' mangled-name='msd_simulation_show_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_simulation_show_output'>
      <parameter type-id='type-id-10' name='output'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_simulation_show_input' mangled-name='msd_simulation_show_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_simulation_show_input'>
      <parameter type-id='type-id-10' name='input'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_simulation_run' mangled-name='msd_simulation_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_simulation_run'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/sim/stepper.c' language='LANG_C11'>
    <function-decl name='msd_stepper_new' mangled-name='msd_stepper_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_stepper_new'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_stepper_free' mangled-name='msd_stepper_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_stepper_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_stepper_set_input' mangled-name='msd_stepper_set_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_stepper_set_input'>
      <parameter type-id='type-id-10' name='input'/>
      <parameter type-id='type-id-19' name='value'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_stepper_advance' mangled-name='msd_stepper_advance' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_stepper_advance'>
      <parameter type-id='type-id-19' name='dt'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_stepper_output' mangled-name='msd_stepper_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_stepper_output'>
      <parameter type-id='type-id-10' name='output'/>
      <return type-id='type-id-19'/>
    </function-decl>
    <function-decl name='msd_stepper_time' mangled-name='msd_stepper_time' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_stepper_time'>
      <return type-id='type-id-19'/>
    </function-decl>
    <function-decl name='msd_stepper_reset' mangled-name='msd_stepper_reset' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_stepper_reset'>
      <return type-id='type-id-9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/study/check.c' language='LANG_C11'>
    <function-decl name='msd_check_new' mangled-name='msd_check_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_check_new'>
      <parameter type-id='type-id-19' name='until'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_check_free' mangled-name='msd_check_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_check_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_check_max_error' mangled-name='msd_check_max_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_check_max_error'>
      <return type-id='type-id-19'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/study/fit.c' language='LANG_C11'>
    <class-decl name='msd_estimate' size-in-bits='192' is-struct='yes' naming-typedef-id='type-id-115' visibility='default' id='type-id-116'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-3' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='value' type-id='type-id-19' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='std_error' type-id='type-id-19' visibility='default'/>
      </data-member>
    </class-decl>
    <typedef-decl name='msd_estimate' type-id='type-id-116' id='type-id-115'/>
    <qualified-type-def type-id='type-id-115' const='yes' id='type-id-117'/>
    <pointer-type-def type-id='type-id-117' size-in-bits='64' id='type-id-118'/>
    <function-decl name='msd_fit_new' mangled-name='msd_fit_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_fit_new'>
      <parameter type-id='type-id-3' name='parameters'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_fit_free' mangled-name='msd_fit_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_fit_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_fit_set_column' mangled-name='msd_fit_set_column' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_fit_set_column'>
      <parameter type-id='type-id-3' name='name'/>
      <parameter type-id='type-id-3' name='column'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_fit_use_output' mangled-name='msd_fit_use_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_fit_use_output'>
      <parameter type-id='type-id-3' name='output'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_fit_set_seed' mangled-name='msd_fit_set_seed' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_fit_set_seed'>
      <parameter type-id='type-id-58' name='seed'/>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_fit_solve' mangled-name='msd_fit_solve' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_fit_solve'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_fit_converged' mangled-name='msd_fit_converged' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_fit_converged'>
      <return type-id='type-id-4'/>
    </function-decl>
    <function-decl name='msd_fit_count' mangled-name='msd_fit_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_fit_count'>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_fit_get' mangled-name='msd_fit_get' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_fit_get'>
      <parameter type-id='type-id-10' name='index'/>
      <return type-id='type-id-118'/>
    </function-decl>
    <function-decl name='msd_fit_rms_residual' mangled-name='msd_fit_rms_residual' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_fit_rms_residual'>
      <return type-id='type-id-19'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/study/sweep.c' language='LANG_C11'>
    <enum-decl name='msd_spacing' naming-typedef-id='type-id-119' id='type-id-120'>
      <underlying-type type-id='type-id-14'/>
      <enumerator name='MSD_LINEAR' value='0'/>
      <enumerator name='MSD_LOGARITHMIC' value='1'/>
    </enum-decl>
    <typedef-decl name='msd_spacing' type-id='type-id-120' id='type-id-119'/>
    <function-decl name='msd_sweep_new' mangled-name='msd_sweep_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_sweep_new'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_sweep_free' mangled-name='msd_sweep_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_sweep_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_sweep_vary' mangled-name='msd_sweep_vary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_sweep_vary'>
      <parameter type-id='type-id-3' name='parameter'/>
      <parameter type-id='type-id-3' name='from'/>
      <parameter type-id='type-id-3' name='to'/>
      <parameter type-id='type-id-10' name='count'/>
      <parameter type-id='type-id-119' name='spacing'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_sweep_measure' mangled-name='msd_sweep_measure' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_sweep_measure'>
      <parameter type-id='type-id-3' name='measure'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_sweep_set_input' mangled-name='msd_sweep_set_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_sweep_set_input'>
      <parameter type-id='type-id-3' name='input'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_sweep_set_output' mangled-name='msd_sweep_set_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_sweep_set_output'>
      <parameter type-id='type-id-3' name='output'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_sweep_set_start' mangled-name='msd_sweep_set_start' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_sweep_set_start'>
      <parameter type-id='type-id-47' name='start'/>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_sweep_set_band' mangled-name='msd_sweep_set_band' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_sweep_set_band'>
      <parameter type-id='type-id-19' name='band'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_sweep_set_jobs' mangled-name='msd_sweep_set_jobs' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_sweep_set_jobs'>
      <parameter type-id='type-id-10' name='jobs'/>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_sweep_set_shard' mangled-name='msd_sweep_set_shard' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_sweep_set_shard'>
      <parameter type-id='type-id-10' name='index'/>
      <parameter type-id='type-id-10' name='count'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_sweep_trace_poles' mangled-name='msd_sweep_trace_poles' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_sweep_trace_poles'>
      <return type-id='type-id-9'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/study/sweep_run.c' language='LANG_C11'>
    <function-decl name='msd_sweep_run' mangled-name='msd_sweep_run' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_sweep_run'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='lib/system/system.c' language='LANG_C11'>
    <pointer-type-def type-id='type-id-10' size-in-bits='64' id='type-id-121'/>
    <function-decl name='msd_system_new' mangled-name='msd_system_new' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_system_new'>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_system_new_symbolic' mangled-name='msd_system_new_symbolic' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_system_new_symbolic'>
      <parameter type-id='type-id-3' name='keep'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_system_free' mangled-name='msd_system_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_system_free'>
      <return type-id='type-id-9'/>
    </function-decl>
    <function-decl name='msd_system_is_exact' mangled-name='msd_system_is_exact' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_system_is_exact'>
      <return type-id='type-id-4'/>
    </function-decl>
    <function-decl name='msd_system_input_count' mangled-name='msd_system_input_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_system_input_count'>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_system_output_count' mangled-name='msd_system_output_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_system_output_count'>
      <return type-id='type-id-10'/>
    </function-decl>
    <function-decl name='msd_system_input_name' mangled-name='msd_system_input_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_system_input_name'>
      <parameter type-id='type-id-10' name='input'/>
      <return type-id='type-id-3'/>
    </function-decl>
    <function-decl name='msd_system_output_name' mangled-name='msd_system_output_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_system_output_name'>
      <parameter type-id='type-id-10' name='output'/>
      <return type-id='type-id-3'/>
    </function-decl>
    <function-decl name='msd_system_find_input' mangled-name='msd_system_find_input' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_system_find_input'>
      <parameter type-id='type-id-121' name='input'/>
      <parameter type-id='type-id-3' name='name'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
    <function-decl name='msd_system_find_output' mangled-name='msd_system_find_output' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='msd_system_find_output'>
      <parameter type-id='type-id-121' name='output'/>
      <parameter type-id='type-id-3' name='name'/>
      <parameter type-id='type-id-7' name='error'/>
      <return type-id='type-id-8'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
